"""The sentences that lead a page, against the tables beside them."""

import numpy as np
import pandas as pd
import pytest

from eotdash.examples import rules
from eotdash.reports import headlines, plans
from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed
from tests.simulated import read, voters


@pytest.fixture(scope="module")
def crowd():
    """Ten workers, of whom the last is poor, and a visitor whose four votes are right."""
    frame, truth = voters(np.random.default_rng(0), [0.75] * 9 + [0.3], 200)
    return fit_votes(read(frame.assign(visitor=pd.Series(truth[:4]))), Settings())


def test_a_lucky_visitor_is_not_held_up_as_the_best(crowd):
    ranked = crowd.sources.sort_values("rank")
    headline, how_sure = map(str, headlines.ranking_headline(crowd, "health"))
    visitor, best = ranked.head(2).itertuples()
    assert visitor.source == "visitor"
    assert headline.startswith(f"Of the 10 sources with 20 or more votes, '{best.source}' ranks first")
    assert f"{best.accuracy:.0%} of the time (90% interval {best.accuracy_low:.0%} to" in how_sure


def test_the_saving_is_the_weaker_sources_share_of_the_votes(crowd):
    assert crowd.ranking.weaker == ("s09",)
    assert f"would save {200 / 2004:.0%} of the votes" in str(plans.saving(crowd))


def test_rules_get_no_winner_until_labels_are_known():
    votes = rules.load()
    known = fit_votes(votes, Settings())
    blind = fit_votes(changed(votes, gold=votes.known.anchors.labels), Settings())
    assert "can't rank them" in str(headlines.ranking_headline(blind, "health")[0])
    assert "can't say which rules" in str(plans.rules(blind)[0])
    assert "without 'under 110 characters' and 'says great'" in str(plans.rules(known)[1])
