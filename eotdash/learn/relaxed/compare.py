"""ADAPT beside FIXED on one draw of a task."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from eotdash.arrays import Floats
from eotdash.learn.relaxed.learn import ROUNDS, learn
from eotdash.learn.relaxed.region import tractable_edge
from eotdash.learn.relaxed.relaxation import log_normaliser_bound
from eotdash.learn.relaxed.tasks import TASKS, Task
from eotdash.progress import Progress, stretch, unwatched

FIXED_BETAS = (0.1, 0.2, 0.3, 0.4, 0.5, 1.0, 2.0)
ADAPT = "ADAPT"


class MethodComparison(NamedTuple):
    rounds: pd.DataFrame
    edge: tuple[Floats, Floats]
    """The edge of the tractable region."""


def method_name(fixed_beta: float) -> str:
    return f"FIXED {fixed_beta:g}"


def make_task(name: str, seed: int) -> Task:
    return TASKS[name](np.random.default_rng([seed, 0]))


def run_methods(
    task: Task, betas: Sequence[float], budget: int, seed: int, progress: Progress = unwatched
) -> pd.DataFrame:
    """One row for each round of ADAPT, and of FIXED at each β."""
    methods = {ADAPT: None} | {method_name(beta): beta for beta in sorted(betas)}
    tables = []
    for number, (method, beta) in enumerate(methods.items()):

        def report(done: int, number: int = number, method: str = method) -> None:
            progress((number + done / ROUNDS) / len(methods), f"{method}: round {done} of {ROUNDS}")

        rounds = pd.DataFrame(learn(task, np.random.default_rng([seed, 1]), beta, budget, report)[1])
        bounds = [log_normaliser_bound(beta, task.symbols, task.outcomes) for beta in rounds["beta"]]
        spent = (len(task.words) * rounds["draws"].cumsum()).round()
        tables.append(rounds.assign(method=method, spent=spent, bound=bounds))
    return pd.concat(tables, ignore_index=True)


def compare(
    name: str, betas: Sequence[float], budget: int, progress: Progress = unwatched
) -> MethodComparison:
    task = make_task(name, seed=0)
    rounds = run_methods(task, betas, budget, 0, stretch(progress, 0, 0.9))
    progress(0.9, "Mapping the tractable region")
    return MethodComparison(rounds, tractable_edge(task, budget, np.random.default_rng([0, 2])))


def summary(rounds: pd.DataFrame) -> pd.DataFrame:
    """By method: where it ended, its draws in all and until it first had the key, and its dearest round."""
    by_method = rounds.groupby("method", sort=False)
    table = by_method[["accuracy", "spent"]].last()
    table["spent_to_key"] = rounds[rounds["accuracy"] == 1].groupby("method")["spent"].min()
    table["peak_draws"] = by_method["draws"].max()
    return table
