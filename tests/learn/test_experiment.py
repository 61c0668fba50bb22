"""The paper's simulation, fitted as the paper did."""

import numpy as np
import pytest

from eotdash.learn.experiment import run_experiment
from eotdash.learn.simulate import paper_team
from eotdash.learn.table1 import DRAWS, MAJORITY, MODEL, PRUNED, as_text


@pytest.fixture(scope="module")
def found():
    return run_experiment(paper_team(), "paper", "nuts", seed=0)


def test_table_1_holds(found):
    accuracy = found.table["accuracy"]
    assert accuracy[MODEL] >= 0.93
    assert sorted(found.fit.ranking.worst_first[:4]) == ["bad 1", "bad 2", "bad 3", "bad 4"]
    assert accuracy[PRUNED] > accuracy[MAJORITY]
    assert as_text(found.table, beside_paper=True).loc[MODEL, "Paper's accuracy"] == "0.94 ± 0.03"


def test_the_scores_match_a_plain_count(found):
    votes, table = found.simulation.votes, found.table
    right = (votes.label == votes.known.gold.labels[votes.item]).reshape(1000, 12)
    kept = [name not in found.fit.ranking.worst_first[:2] for name in votes.sources]
    for method, share in ((MAJORITY, right.mean(axis=1)), (PRUNED, right[:, kept].mean(axis=1))):
        assert table.loc[method, "accuracy"] == pytest.approx((np.sign(share - 0.5).mean() + 1) / 2)
    soft = found.fit.labelling.answers.soft[:, 1]
    assert table.loc[MODEL, "brier"] == pytest.approx(
        ((soft - votes.known.gold.labels) ** 2).mean(), abs=1e-5
    )


def test_single_draws_of_y_add_their_spread_to_the_brier_score(found):
    draws = found.table.loc[DRAWS]
    assert found.table.loc[MODEL, "brier"] < draws["brier_low"] < draws["brier"] < draws["brier_high"] < 0.2
    assert 0.8 < draws["accuracy_low"] < draws["accuracy"] < draws["accuracy_high"] < draws["accuracy"] + 0.03
