"""The made-up source that shows what ψ does on the Fit page."""

import numpy as np
import pytest

from eotdash.learn.effects import GOOD_ERROR, accuracy_by_psi
from eotdash.settings import INDEPENDENT_LAM, auto_temperature
from eotdash.transport.density import Knobs
from eotdash.transport.ranges import psi_range


def test_a_good_source_starts_at_its_stated_accuracy_and_ends_as_a_guesser():
    knobs = Knobs(auto_temperature(5), 0.0, INDEPENDENT_LAM)
    accuracy = np.asarray(accuracy_by_psi(5, np.array(psi_range(5)), knobs))
    assert accuracy == pytest.approx([1 - GOOD_ERROR, 1 / 5], abs=0.02)
