"""What T, ψ and λ each do to a made-up source, for K vote columns, over a range of the one knob.

The source's errors are even, so Eq. 2 depends on only one or two of ν's entries, and its mean is a sum over
a grid. That needs no JAX, which would take seconds to load and compile.
"""

import numpy as np
from scipy.special import entr, expit, log_expit, softmax

from eotdash.arrays import Floats

GOOD_ERROR, WEAK_ERROR = 0.1, 0.3

_LOG_ODDS = np.linspace(-20, 12, 2000)
"""Of ν's share for the wrong columns. At a low T, all the mass lies near 0."""
_STEPS_BETWEEN_A_AND_B, _STEPS_OF_THE_REST = 80, 40
_HALVINGS = 28
"""Enough to find the coupling's potential at the least λ."""


def ceilings(columns: int, temperatures: Floats) -> Floats:
    """How often the best possible source is right: a right vote costs it nothing."""
    wrong_vote = 1 / (columns - 1)
    return _share_for_the_right_vote(columns, wrong_vote * expit(_LOG_ODDS) / temperatures[:, None])


def accuracy_by_psi(columns: int, psis: Floats, temperature: float) -> Floats:
    """How often a good source is right on a clear item."""
    row = even_row(columns, 0, GOOD_ERROR, temperature)
    cost = row[0] + (row[1] - row[0]) * expit(_LOG_ODDS)
    forgiven = psis[:, None] * entr(row).sum()
    return _share_for_the_right_vote(columns, np.maximum(cost - forgiven, 0) / temperature)


def lean_by_lam(columns: int, lams: Floats, temperature: float, psi: float) -> Floats:
    """On an item that is half A and half B, A's share of the votes for either, from a source surer of A."""
    rows = np.array(
        [even_row(columns, 0, GOOD_ERROR, temperature), even_row(columns, 1, WEAK_ERROR, temperature)]
    )
    nu, log_volume = _grid_of_nu(columns)
    cost = _cost_from_halves(nu, rows[:, : len(nu)], lams)
    energy = np.maximum(cost - psi * entr(rows).sum(axis=1).mean(), 0) / temperature
    mean = softmax(log_volume - energy, axis=1) @ nu.T
    return mean[:, 0] / (mean[:, 0] + mean[:, 1])


def even_row(columns: int, truth: int, error: float, temperature: float) -> Floats:
    """Costs with even errors that go wrong about this often at ψ = 0, as far as the ceiling allows."""
    widest = 1 / (columns - 1)
    gap = min(temperature * (columns - 1) / error, widest * (1 - error))
    row = np.full(columns, (1 + gap) / columns)
    row[truth] -= gap
    return row


def _share_for_the_right_vote(columns: int, energy: Floats) -> Floats:
    """The mean of ν's right column, from (settings, grid) energies."""
    log_volume = (columns - 1) * log_expit(_LOG_ODDS) + log_expit(-_LOG_ODDS)
    return softmax(log_volume - energy, axis=1) @ expit(-_LOG_ODDS)


def _grid_of_nu(columns: int) -> tuple[Floats, Floats]:
    """Points of ν as shares for A, B and any other columns together, and the log of each one's volume."""
    between = (np.arange(_STEPS_BETWEEN_A_AND_B) + 0.5) / _STEPS_BETWEEN_A_AND_B
    if columns == 2:
        return np.array([between, 1 - between]), np.zeros(len(between))
    rest = (np.arange(_STEPS_OF_THE_REST) + 0.5) / _STEPS_OF_THE_REST
    between, rest = (each.ravel() for each in np.meshgrid(between, rest))
    nu = np.array([between * (1 - rest), (1 - between) * (1 - rest), rest])
    return nu, (columns - 3) * np.log(rest) + np.log1p(-rest)


def _cost_from_halves(nu: Floats, rows: Floats, lams: Floats) -> Floats:
    """(λ, points) ⟨P^λ(y, ν), C⟩ for y = (½, ½).

    Column k takes the share expit(u + tilt_k) of its mass from the first row. Bisection finds the u at which
    that row gives up a half.
    """
    tilt = ((rows[1] - rows[0]) / lams[:, None])[..., None]
    low, width = np.tile(-tilt.max(axis=1), nu.shape[1]), np.ptp(tilt, axis=1)

    def from_first(u: Floats) -> Floats:
        return nu * expit(u[:, None] + tilt)

    for _ in range(_HALVINGS):
        width = width / 2
        low = np.where(from_first(low + width).sum(axis=1) < 0.5, low + width, low)
    return rows[1] @ nu + (rows[0] - rows[1]) @ from_first(low + width / 2)
