import numpy as np
import ot
import pytest

from eotdash.learn import pictures
from eotdash.learn.pictures import FIGURE_2_COST, Section
from eotdash.transport.density import Knobs


def test_figure_2_is_equation_2_with_pot_s_coupling():
    for (temperature, psi), panels in pictures.figure_2(0.1).items():
        for share in (0.5, 0.2):
            panel = panels[share]
            for at in ((10, 20), (30, 90), (100, 60)):
                cost = ot.sinkhorn2(np.array([share, 1 - share]), panel.nu[at], FIGURE_2_COST, 0.1)
                assert panel.energy[at] == pytest.approx(max(0, cost - psi * 0.9489) / temperature, abs=1e-3)


def test_the_flat_region_is_the_corner_that_psi_forgives():
    """With y = (1, 0) the cost is 0.45 − 0.35·ν_A, so the flat region is a smaller triangle."""
    part = Section(FIGURE_2_COST, 1.0, Knobs(0.1, 0.3, 0.1))
    assert pictures.surface(part).flat_share == pytest.approx(((0.285 - 0.1) / 0.35) ** 2, abs=0.01)


@pytest.mark.parametrize(("share", "knobs"), [(0.8, Knobs(0.1, 0.0, 0.1)), (1.0, Knobs(0.01, 0.3, 0.1))])
def test_the_vote_is_the_centre_of_mass_of_the_picture(share, knobs):
    part = Section(FIGURE_2_COST, share, knobs)
    surface = pictures.surface(part)
    centre = np.average(surface.nu[surface.inside], axis=0, weights=np.exp(-surface.energy[surface.inside]))
    np.testing.assert_allclose(part.vote_probabilities(), centre, atol=0.015)


def test_a_slice_of_a_larger_matrix_keeps_the_whole_matrix_s_entropy():
    cost = np.random.default_rng(0).dirichlet(np.ones(4), 4)
    part = Section(cost, 1.0, Knobs(0.5, 0.01, 1.0), rows=(3, 1), columns=(3, 1, 0))
    nu = np.array([0.5, 0.2, 0.3])
    entropy = -(cost * np.log(cost)).sum() / 4
    assert part.energy(nu) == pytest.approx((cost[3, [3, 1, 0]] @ nu - 0.01 * entropy) / 0.5, abs=1e-4)


@pytest.mark.parametrize("gap", [0.05, 0.4, 0.8])
def test_without_the_normaliser_every_source_looks_perfect(gap):
    curves = pictures.with_and_without_normaliser(gap, 0.1)
    rate = gap / 0.1
    assert curves.accuracy == pytest.approx(1 - 1 / rate + 1 / np.expm1(rate), abs=1e-4)
    assert curves.best(curves.normalised) == pytest.approx(gap)
    assert curves.best(curves.bare) == 1
