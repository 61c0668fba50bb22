from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.examples import paper
from eotdash.learn.simulate import Team, paper_team, simulate
from eotdash.transport.response import linear_response


def test_the_paper_example_is_the_simulator_s_first_seed():
    saved, fresh = paper.load(), simulate(paper_team(), seed=0).votes
    pd.testing.assert_frame_equal(saved.to_frame(), fresh.to_frame())
    assert (saved.items.names, saved.sources, saved.classes) == (
        fresh.items.names,
        fresh.sources,
        fresh.classes,
    )
    np.testing.assert_array_equal(saved.known.gold.labels, fresh.known.gold.labels)


def test_the_paper_s_team_has_its_costs_and_their_exact_accuracy():
    team = replace(paper_team(), items=5000)
    found = simulate(team, seed=1)
    alpha = found.costs[:, 0, 0]
    assert found.roles == ("good",) * 8 + ("bad",) * 4
    assert (alpha[:8] <= 0.2).all()
    assert (alpha[8:] >= 0.8).all()
    np.testing.assert_allclose(found.costs, [[[a, 1 - a], [1 - a, a]] for a in alpha])
    # The wrong class's share of ν is an exponential cut off at 1.
    rate = (1 - 2 * alpha) / 0.25
    votes = found.votes
    wrong = np.bincount(votes.source, votes.label != votes.known.gold.labels[votes.item]) / team.items
    np.testing.assert_allclose(wrong, 1 / rate - 1 / np.expm1(rate), atol=4 * 0.5 / np.sqrt(team.items))


def test_each_role_votes_as_its_costs_say():
    team = Team(
        good=1, bad=1, guessing=1, copying=2, items=12_000, classes=4, abstain=0.25, temperature=0.005
    )
    found = simulate(team)
    votes = found.votes
    assert votes.sources == ("good 1", "bad 1", "guessing 1", "copying 1", "copying 2")
    assert np.bincount(votes.source) / team.items == pytest.approx(0.75, abs=0.02)
    counts = np.zeros((5, 4, 4))
    np.add.at(counts, (votes.source, votes.known.gold.labels[votes.item], votes.label), 1)
    shares = counts / counts.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(shares, linear_response(found.costs, 0.005), atol=0.04)
    assert shares[0].argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert shares[1].argmax(axis=1).tolist() == [1, 2, 3, 0]
    wide = votes.to_frame().pivot(index="item", columns="source", values="label")
    assert wide["copying 2"].equals(wide["bad 1"].rename("copying 2"))


def test_soft_labels_make_near_perfect_sources_disagree():
    """Sources that follow y ~ Dirichlet(1) exactly agree on 2 / (d + 1) of the items."""
    votes = simulate(Team(good=2, items=1500, soft=True, temperature=0.002, lam=0.01)).votes
    first, second = votes.label.reshape(-1, 2).T
    assert (first == second).mean() == pytest.approx(2 / 3, abs=0.035)
    assert (first == votes.known.gold.labels).mean() == pytest.approx(3 / 4, abs=0.035)


@pytest.mark.parametrize(
    "fields", [{"good": 0}, {"bad": -1}, {"classes": 1}, {"items": 0}, {"abstain": 1}, {"temperature": 0}]
)
def test_an_impossible_team_is_refused(fields):
    with pytest.raises(InputError):
        Team(**({"good": 3} | fields))
