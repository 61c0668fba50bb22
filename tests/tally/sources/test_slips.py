import numpy as np
import pytest

from benchmarks.teams import confused_votes, even_team
from eotdash.tally.sources.profiles import profile
from eotdash.tally.sources.slips import find_slips, misfit


def explained(votes):
    patterns, heard = profile(votes).patterns, np.ones(len(votes.sources), bool)
    slips = find_slips(patterns, heard)
    return (
        slips.accuracy[patterns.order.source],
        slips.balance[patterns.order.label],
        misfit(slips, patterns, np.arange(len(heard))),
    )


def test_it_finds_the_accuracies_and_the_balance_of_a_team_that_slips():
    accuracy, balance, off = explained(
        even_team([0.9, 0.8, 0.7, 0.6], 5000, 3, balance=[0.7, 0.2, 0.1]).votes
    )
    # Three standard errors of a share of 5,000, doubled for the labels' not being known.
    assert accuracy == pytest.approx([0.9, 0.8, 0.7, 0.6], abs=0.04)
    assert balance == pytest.approx([0.7, 0.2, 0.1], abs=0.04)
    assert off < 0.003


def test_it_finds_which_classes_draw_the_slips():
    draw = np.array([0.6, 0.3, 0.09, 0.01])
    slipping = (1 - np.eye(4)) * draw / (1 - draw[:, None])
    votes = confused_votes(np.array([0.8 * np.eye(4) + 0.2 * slipping] * 4), 5000)
    patterns = profile(votes).patterns
    # There are about 4,000 slips, so a share's standard error is under 0.01.
    assert find_slips(patterns, np.ones(4, bool)).draw[patterns.order.label] == pytest.approx(draw, abs=0.03)
    assert explained(votes)[2] < 0.003


def test_a_shared_confusion_is_far_from_slips():
    confusion = np.array([[0.9, 0.05, 0.05], [0.02, 0.7, 0.28], [0.02, 0.28, 0.7]])
    assert explained(confused_votes(np.array([confusion] * 4), 2000))[2] > 0.03
