"""Simulate a team, fit its votes and score the fit: the Simulation page's job, and Table 1's."""

from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.learn.simulate import Simulation, Team, simulate
from eotdash.learn.table1 import table1
from eotdash.progress import Progress, stretch, unwatched
from eotdash.settings import Method, Preset, Settings
from eotdash.workspace.fitting import fit_votes


@dataclass(frozen=True, eq=False)
class Experiment:
    simulation: Simulation
    fit: Diagnosis
    table: pd.DataFrame


def run_experiment(
    team: Team, preset: Preset, method: Method, seed: int, progress: Progress = unwatched
) -> Experiment:
    """Simulate and fit. The fit is given the T, ψ and λ that made the votes, but not the gold."""
    settings = Settings(preset, method, seed, team.resolved_temperature, team.psi, team.lam)
    simulation = simulate(team, seed, stretch(progress, 0, 0.15))
    gold = simulation.votes.known.gold.labels
    fit = fit_votes(simulation.votes.without_known(), settings, stretch(progress, 0.15, 1))
    return Experiment(simulation, fit, table1(fit, gold))
