"""What each kind of user is told to do next."""

import pytest

from eotdash.reports import headlines
from eotdash.reports.next_step import next_step
from eotdash.settings import Settings
from eotdash.votes import Origin
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed
from tests.shopping import as_votes, slips

pytestmark = pytest.mark.slow


def fitted(skills, kind, known, **how):
    frame, truth = slips({f"s{place:02}": skill for place, skill in enumerate(skills)}, 400, **how)
    votes = as_votes(frame)
    votes = changed(votes, kinds=dict.fromkeys(votes.sources, kind))
    return fit_votes(votes.with_anchors(truth[:known].to_dict(), Origin.DRAWN), Settings())


def test_measured_judges_are_chosen_among_and_the_worst_is_not_coached():
    fit = fitted([0.85, 0.8, 0.8, 0.75, 0.33], "model", 60)
    assert fit.review.faults
    assert next_step(fit).place == "pruning"


@pytest.mark.parametrize(("known", "place"), [(0, "check"), (60, "pruning")])
def test_a_crowd_is_not_met_one_by_one(known, place):
    fit = fitted([0.8] * 38 + [0.33] * 2, "person", known, votes_an_item=6)
    assert fit.review.faults
    assert next_step(fit).place == place
    lead = str(headlines.ranking_headline(fit, "health")[0])
    assert lead.startswith("Clearly weaker")
    assert {name for name in fit.votes.sources if name in lead} == {"s38", "s39"}
