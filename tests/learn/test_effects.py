"""The made-up sources that show what T, ψ and λ do on the Fit page, against the model's own response."""

import numpy as np
import pytest

from eotdash.learn import effects
from eotdash.settings import auto_temperature
from eotdash.transport import ranges
from eotdash.transport.density import Knobs
from eotdash.transport.response import ceiling, response


@pytest.mark.parametrize("columns", [2, 5, 56])
def test_a_good_source_starts_at_its_stated_accuracy_and_ends_as_a_guesser(columns):
    accuracy = effects.accuracy_by_psi(
        columns, np.array(ranges.psi_range(columns)), auto_temperature(columns)
    )
    assert accuracy == pytest.approx([1 - effects.GOOD_ERROR, 1 / columns], abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("columns", [2, 4, 30])
def test_the_curves_are_the_models(columns):
    """The model's response is itself an approximation, good to a point or two."""
    temperatures = np.geomspace(*ranges.temperature_range(columns), 5)
    expected = [float(ceiling(columns, each)) for each in temperatures]
    assert effects.ceilings(columns, temperatures) == pytest.approx(expected, abs=0.015)

    temperature = auto_temperature(columns)
    errors = effects.GOOD_ERROR, effects.WEAK_ERROR
    rows = np.array([effects.even_row(columns, row, error, temperature) for row, error in enumerate(errors)])
    psis = np.array([0.5, 0.8, 0.83]) * ranges.psi_range(columns)[1]
    expected = [response(np.ones(1), rows[:1], Knobs(temperature, psi, temperature))[0] for psi in psis]
    assert effects.accuracy_by_psi(columns, psis, temperature) == pytest.approx(np.array(expected), abs=0.025)

    lams = np.geomspace(*ranges.lam_range(columns), 5)
    votes = np.array([response(np.full(2, 0.5), rows, Knobs(temperature, 0.0, lam)) for lam in lams])
    expected = votes[:, 0] / votes[:, :2].sum(axis=1)
    assert effects.lean_by_lam(columns, lams, temperature, 0.0) == pytest.approx(expected, abs=0.025)
