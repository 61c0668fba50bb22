"""The default is safe where sources are not an independent crowd."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.teams import even_team
from eotdash.examples.habits import sound
from eotdash.settings import Settings
from eotdash.tally.majority import vote_counts
from eotdash.votes import Origin, Votes
from eotdash.workspace.fitting import fit_votes
from tests.coached import matrix_votes, voting


def fit_rules(share_of_ones, rules, items=1000, anchors=0):
    """Each rule is (its class, how often it fires on that class, how often on the other)."""
    rng = np.random.default_rng(0)
    truth = (rng.random(items) < share_of_ones).astype(int)
    rows = [
        (str(item), f"rule {number}", str(label))
        for number, (label, own, other) in enumerate(rules)
        for item in np.flatnonzero(rng.random(items) < np.where(truth == label, own, other))
    ]
    frame = pd.DataFrame(rows, columns=["item", "source", "label"])
    votes = Votes.from_frame(frame, items=list(map(str, range(items))))
    anchored = votes.with_anchors({str(item): str(truth[item]) for item in range(anchors)}, Origin.DRAWN)
    return fit_votes(anchored, Settings()), truth


@pytest.mark.parametrize(
    ("rules", "sound"),
    [
        ([(0, 0.7, 0.05)] * 6 + [(1, 0.15, 0.007)] * 2, 8),
        # The rules for one class fire together, and the others' rules on their own.
        ([(0, 0.6, 0.02)] * 2 + [(0, 0.05, 0.04)] * 3 + [(1, 0.06, 0.04)] * 3, 2),
    ],
)
def test_votes_with_none_against_keep_their_class_under_a_lopsided_rule_set(rules, sound):
    fit, _ = fit_rules(0.3, rules)
    counts, labels = vote_counts(fit.votes), fit.labelling.answers.soft.argmax(axis=1)
    unopposed = (counts > 0).sum(axis=1) == 1
    np.testing.assert_array_equal(labels[unopposed], counts.argmax(axis=1)[unopposed])
    assert (fit.sources["health"].to_numpy()[:sound] > 0).all()


def test_anchors_overturn_a_rule_that_is_mostly_wrong():
    fit, truth = fit_rules(0.5, [(0, 0.3, 0.03)] * 3 + [(1, 0.3, 0.03)] * 3 + [(1, 0.03, 0.4)], anchors=400)
    votes = fit.votes
    alone = votes.item[(votes.source == 6) & (vote_counts(votes).sum(axis=1) == 1)[votes.item]]
    alone = alone[alone >= 400]
    assert (fit.labelling.answers.soft[alone].argmax(axis=1) == truth[alone]).mean() > 0.8
    assert fit.sources["accuracy_high"][6] < 0.4


def test_a_blanket_rule_ranks_last_and_does_not_outvote_narrow_ones():
    fit, truth = fit_rules(0.5, [(0, 0.95, 0.95)] + [(1, 0.25, 0.01)] * 3 + [(0, 0.25, 0.01)] * 2)
    contested = (vote_counts(fit.votes) == 1).all(axis=1)
    assert (fit.labelling.answers.soft.argmax(axis=1) == truth)[contested].mean() > 0.9
    assert fit.sources["health"].to_numpy().argmin() == 0
    # Taking a rule's vote away must not leave its silence in its place.
    alone = (fit.votes.source == 0) & (vote_counts(fit.votes).sum(axis=1) == 1)[fit.votes.item]
    with_it = fit.consensus.probabilities[fit.votes.item[alone]].max(axis=1)
    assert fit.consensus.by_others[1][alone] == pytest.approx(with_it, abs=0.2)


def test_judges_beside_rules_keep_their_figures():
    truth, judges = voting([sound(2, 0.85)] * 3, 600)
    sides, rng = np.arange(10) % 2, np.random.default_rng(1)
    rules = np.where(rng.random((600, 10)) < np.where(truth[:, None] == sides, 0.5, 0.1), sides, -1)
    alone, beside = (
        fit_votes(matrix_votes(table), Settings()).sources[:3] for table in (judges, np.c_[judges, rules])
    )
    assert beside["accuracy"].to_numpy() == pytest.approx(alone["accuracy"].to_numpy(), abs=0.06)
    assert (beside["accuracy_high"] - beside["accuracy_low"]).mean() < 0.25


def test_copies_neither_outvote_nor_outrank_independent_sources():
    team = even_team([0.8, 0.8, 0.8, 0.6], 300).votes
    frame = team.to_frame()
    copies = [frame[frame["source"] == "source 3"].assign(source=f"copy {n}") for n in range(3)]
    votes = Votes.from_frame(
        pd.concat([frame, *copies]), team.items.names, [*team.sources, "copy 0", "copy 1", "copy 2"]
    )
    fit = fit_votes(votes, Settings())
    health = fit.sources["health"]
    assert health[:3].min() > health[3:].max()
    # Three sources at 0.8 reach 0.896, with a standard error of 0.018 on 300 items.
    assert (fit.labelling.answers.soft.argmax(axis=1) == team.known.gold.labels).mean() > 0.896 - 3 * 0.018
