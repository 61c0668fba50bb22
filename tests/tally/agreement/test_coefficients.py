"""Every measure against another route: two packages, published examples, and the bootstrap."""

from dataclasses import replace

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from eotdash.analysis.groups.agreement import Study
from eotdash.tally.agreement.coefficients import cohen
from tests.changing import changed
from tests.coached import matrix_votes
from tests.panels import noisy_table

SPARSE = noisy_table([0.8, 0.7, 0.6, 0.5, 0.9], 120, 4, missing=0.5)
OVERLAPPING = SPARSE[(SPARSE >= 0).sum(axis=1) > 1]
TWO = noisy_table([0.8, 0.6], 120, 4)
# Our measure, and irrCAC's method and weights.
IRRCAC = {
    "alpha_nominal": ("krippendorff", "identity"),
    "alpha_interval": ("krippendorff", "quadratic"),
    "fleiss_kappa": ("fleiss", "identity"),
    "fleiss_kappa_weighted": ("fleiss", "quadratic"),
    "fleiss_kappa_linear": ("fleiss", "linear"),
    "gwet_ac1": ("gwet", "identity"),
    "gwet_ac2": ("gwet", "quadratic"),
    "cohen_kappa": ("conger", "identity"),
    "cohen_kappa_weighted": ("conger", "quadratic"),
    "cohen_kappa_linear": ("conger", "linear"),
}
# From irrCAC 0.4.4, for where it is not installed: the value on SPARSE, and then the value and
# 95% interval on OVERLAPPING. Cohen's are on TWO.
RECORDED = {
    "alpha_nominal": (0.501, 0.501, 0.39661, 0.6054),
    "alpha_interval": (0.5048, 0.5048, 0.3518, 0.6578),
    "fleiss_kappa": (0.46726, 0.46457, 0.35302, 0.57612),
    "fleiss_kappa_weighted": (0.40725, 0.44761, 0.27314, 0.62208),
    "gwet_ac1": (0.46891, 0.4698, 0.35892, 0.58067),
    "gwet_ac2": (0.4118, 0.41933, 0.22866, 0.61001),
    "cohen_kappa": (0.37778, 0.37778, 0.25813, 0.49742),
    "cohen_kappa_weighted": (0.44233, 0.44233, 0.27559, 0.60907),
    "fleiss_kappa_linear": (0.44217, 0.46039, 0.32698, 0.59379),
    "cohen_kappa_linear": (0.41104, 0.41104, 0.27844, 0.54365),
}


def figures(table, level=0.95, classes=None):
    return Study(changed(matrix_votes(table, classes or np.max(table) + 1), ordered=True), level).figures


def tables_for(measure):
    return (TWO, TWO) if "cohen" in measure else (SPARSE, OVERLAPPING)


def by_irrcac(measure):
    method, weights = IRRCAC[measure]
    peer = pytest.importorskip("irrCAC.raw").CAC
    frames = (pd.DataFrame(np.where(table < 0, np.nan, table)) for table in tables_for(measure))
    first, second = (getattr(peer(frame, weights, [0, 1, 2, 3]), method)()["est"] for frame in frames)
    return first["coefficient_value"], second["coefficient_value"], *second["confidence_interval"]


@pytest.mark.parametrize("measure", IRRCAC)
def test_values_and_intervals_are_those_of_irrcac(measure):
    first, second = (figures(table)[measure] for table in tables_for(measure))
    assert (first.value, second.value) == pytest.approx(RECORDED[measure][:2], abs=1e-5)
    # irrCAC leaves alpha's small-sample correction out of its variance.
    assert second[1:] == pytest.approx(RECORDED[measure][2:], abs=1e-3 if "alpha" in measure else 1e-5)


def test_the_recorded_values_are_what_irrcac_gives():
    for measure, values in RECORDED.items():
        assert by_irrcac(measure) == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["nominal", "ordinal", "interval"])
def test_alpha_is_the_krippendorff_packages_on_uneven_grades(kind, seed):
    table, grades = noisy_table([0.7] * 4, 30, 4, missing=0.4, seed=seed), np.array([-3, 0, 1, 10])
    votes = changed(matrix_votes(table, 4), ordered=True, classes=tuple(map(str, grades)))
    expected = krippendorff.alpha(np.where(table < 0, np.nan, grades[table]).T, level_of_measurement=kind)
    assert Study(votes).figures[f"alpha_{kind}"].value == pytest.approx(expected)


def test_krippendorffs_worked_example():
    """Computing Krippendorff's Alpha-Reliability (2011): four observers and twelve units."""
    rows = ["123321412000", "123322412503", "033323422510", "123324412510"]
    found = figures(np.array([list(map(int, row)) for row in rows]).T - 1)
    values = [found[f"alpha_{kind}"].value for kind in ("nominal", "ordinal", "interval")]
    assert values == pytest.approx([0.743, 0.815, 0.849], abs=5e-4)


def test_shrout_and_fleisss_worked_example():
    """Six targets and four judges (1979)."""
    found = figures(
        np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]])
    )
    assert found["icc"] == pytest.approx((0.16574, -0.13293, 0.72256), abs=1e-5)
    assert found["icc_mean"] == pytest.approx((0.44280, -0.88444, 0.91242), abs=1e-5)
    assert found["icc_agreement"] == pytest.approx((0.28976, 0.01879, 0.76108), abs=1e-5)
    assert found["icc_consistency"].value == pytest.approx(0.71484, abs=1e-5)


def test_with_missing_votes_the_intraclass_correlation_is_one_way_and_finds_the_truth():
    table = noisy_table([0.8] * 6, 5000, 5, missing=0.6)
    found = figures(table)
    assert found["icc"].value == pytest.approx(0.8**2, abs=0.02)
    assert "icc_agreement" not in found


def test_the_mean_of_items_that_never_differ_has_no_reliability():
    assert np.isnan(figures(np.array([[0, 2], [2, 0], [1, 1]]))["icc_mean"].value)


def test_cohens_kappa_by_hand():
    assert cohen(sparse.coo_array(np.array([[20.0, 5], [10, 15]]))).value == pytest.approx(
        (0.7 - 0.5) / (1 - 0.5)
    )


def test_intervals_are_as_wide_as_the_bootstraps_though_most_items_have_one_vote():
    table, rng = noisy_table([0.75] * 5, 1500, 4, missing=0.8), np.random.default_rng(0)
    votes = changed(matrix_votes(table, 4), ordered=True)
    drawn = []
    for _ in range(200):
        resampled = table[rng.integers(len(table), size=len(table))]
        item, source = np.nonzero(resampled >= 0)
        again = replace(votes, item=item, source=source, label=resampled[item, source])
        drawn.append({name: figure.value for name, figure in Study(again).figures.items()})
    for name, figure in Study(votes, 0.9).figures.items():
        if not name.startswith("icc"):
            assert figure.high - figure.low == pytest.approx(
                2 * 1.645 * pd.DataFrame(drawn)[name].std(), rel=0.15
            )


def test_perfect_agreement_on_a_few_items_is_not_certain():
    found = figures(np.tile([[0], [1]], (10, 2)))
    assert found["raw_agreement"] == pytest.approx((1, 1 + np.log(0.025) / 20, 1))
    assert all(figure.value == pytest.approx(1) for figure in found.values())
    assert found["cohen_kappa"].low < 0.7
