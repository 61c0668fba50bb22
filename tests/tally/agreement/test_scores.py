"""Scores from 0 to 100 are rounded to grades for the model, but agreement goes by the numbers themselves."""

from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from scipy import sparse

from eotdash.analysis.groups.agreement import Study
from eotdash.reports.agreement.paragraph import paragraph
from eotdash.tally.agreement.distances import NOMINAL, Linear, Quadratic
from eotdash.tally.agreement.overall import agreement
from tests.changing import changed
from tests.coached import matrix_votes


def scored(items=150, raters=3, decimals=0):
    """Simulated scores, and the votes that a reader makes of them."""
    rng = np.random.default_rng(0)
    table = (rng.normal(75, 10, (items, 1)) + rng.normal(0, 2, (items, raters))).clip(0, 100).round(decimals)
    votes = matrix_votes(np.rint(table / 10).astype(int), 11)
    votes = changed(votes, classes=tuple(map(str, range(0, 101, 10))), ordered=True, rounded=True)
    return table, replace(votes, score=table[votes.item, votes.source].astype(np.float32))


def one_way_icc(table):
    between, within = table.shape[1] * table.mean(axis=1).var(ddof=1), table.var(axis=1, ddof=1).mean()
    return (between - within) / (between + (table.shape[1] - 1) * within)


def test_distances_go_by_the_scores_and_matches_by_the_grades():
    table, votes = scored()
    found = Study(votes).figures
    by_grades = Study(replace(votes, score=votes.score * np.nan)).figures
    assert found["icc"].value == pytest.approx(one_way_icc(table))
    assert found["icc"].value > by_grades["icc"].value + 0.03
    for kind in ("interval", "ordinal"):
        expected = krippendorff.alpha(table.T, level_of_measurement=kind)
        assert found[f"alpha_{kind}"].value == pytest.approx(expected)
    assert found["raw_agreement"] == by_grades["raw_agreement"]
    assert "used as given, but rounded to 11 grades" in paragraph({"": Study(votes)})


def test_every_breakdown_goes_by_the_scores_too():
    table, votes = scored()
    study = Study(changed(votes, groups=dict.fromkeys("012", "all")))
    alpha = study.figures["alpha_ordinal"].value
    assert (agreement(votes).alpha, study.groups["alpha"][0]) == pytest.approx((alpha, alpha))
    without = krippendorff.alpha(table[:, :2].T, level_of_measurement="ordinal")
    assert study.sources.set_index("source").loc["2", "alpha_without"] == pytest.approx(without)
    one, other = table[:, 0], table[:, 1]
    kappa = 1 - ((one - other) ** 2).mean() / (np.subtract.outer(one, other) ** 2).mean()
    assert study.pairs["kappa"][0] == pytest.approx(kappa)


def test_a_vote_that_kept_no_score_stands_at_its_grade():
    table, votes = scored()
    table[:50] = np.rint(table[:50] / 10) * 10
    votes = replace(votes, score=np.where(votes.item < 50, np.nan, votes.score))
    assert Study(votes).figures["icc"].value == pytest.approx(one_way_icc(table))


def test_scores_that_are_nearly_all_different_need_no_table_of_them():
    table, votes = scored(20_000, 2, decimals=4)
    study = Study(votes)
    assert len(study.exact.votes.classes) > 30_000
    assert study.figures["icc"].value == pytest.approx(one_way_icc(table))
    assert study.pairs["kappa"][0] == study.figures["cohen_kappa_weighted"].value


@pytest.mark.parametrize("positions", [np.array([0, 0.1, 0.7, 1]), np.array([1, 0.6, 0.5, 0])])
def test_a_total_distance_is_the_sum_over_the_votes(positions):
    rng = np.random.default_rng(0)
    counts = rng.integers(3, size=(6, 4)) * (rng.random((6, 1)) < 0.8) / 2
    row, label = rng.integers(6, size=40), rng.integers(4, size=40)
    apart = np.abs(np.subtract.outer(positions, positions))
    for distance, table in (
        (NOMINAL, apart > 0),
        (Linear(positions), apart),
        (Quadratic(positions), apart**2),
    ):
        expected = (counts[row] * table[label]).sum(axis=1)
        assert distance.to_votes(sparse.csr_array(counts), row, label) == pytest.approx(expected)
