"""ADAPT beside FIXED on one draw of a task, as plain records for a page or a benchmark."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from eotdash.learn.relaxed.learn import BUDGET, ROUNDS, learn
from eotdash.learn.relaxed.region import tractable_edge
from eotdash.learn.relaxed.relaxation import log_normaliser_bound
from eotdash.learn.relaxed.tasks import TASKS, Task
from eotdash.progress import Progress, stretch, unwatched

FIXED_BETAS = (0.1, 0.2, 0.3, 0.4, 0.5, 1.0, 2.0)
ADAPT = "ADAPT"
LARGE = {
    "translation": {"examples": 1000, "symbols": 30, "length": 15},
    "parsing": {"examples": 1000, "symbols": 60},
}
"""The largest sizes that 50 rounds still solve."""


def method_name(fixed_beta: float) -> str:
    return f"FIXED {fixed_beta:g}"


def make_task(name: str, seed: int, large: bool = False) -> Task:
    return TASKS[name](np.random.default_rng([seed, 0]), **(LARGE[name] if large else {}))


def run_methods(
    task: Task, betas: Sequence[float], budget: int, seed: int, progress: Progress = unwatched
) -> list[dict[str, Any]]:
    """One record for each round of ADAPT, and of FIXED at each β."""
    methods = {ADAPT: None} | {method_name(beta): beta for beta in sorted(betas)}
    records = []
    for number, (method, beta) in enumerate(methods.items()):

        def report(done: int, number: int = number, method: str = method) -> None:
            progress((number + done / ROUNDS) / len(methods), f"{method}: round {done} of {ROUNDS}")

        _, rounds = learn(task, np.random.default_rng([seed, 1]), beta, budget, report)
        spent = len(task.words) * np.cumsum([one.draws for one in rounds])
        records += [
            asdict(one)
            | {
                "method": method,
                "round": done + 1,
                "spent": round(spent[done]),
                "bound": log_normaliser_bound(one.beta, task.symbols, task.outcomes),
            }
            for done, one in enumerate(rounds)
        ]
    return records


def compare(
    task: str,
    betas: Sequence[float],
    budget: int = BUDGET,
    seed: int = 0,
    large: bool = False,
    progress: Progress = unwatched,
) -> dict[str, Any]:
    """Every method's rounds, and the edge of the tractable region."""
    problem = make_task(task, seed, large)
    rounds = run_methods(problem, betas, budget, seed, stretch(progress, 0, 0.9))
    progress(0.9, "Mapping the tractable region")
    shares, edge = tractable_edge(problem, budget, np.random.default_rng([seed, 2]))
    return {"rounds": rounds, "edge": {"key_share": shares.tolist(), "beta": edge.tolist()}}


def summary(rounds: pd.DataFrame) -> pd.DataFrame:
    """By method: where it ended, its draws in all and until it first had the key, and its dearest round."""
    by_method = rounds.groupby("method", sort=False)
    table = by_method[["accuracy", "beta", "bound", "spent"]].last()
    table["spent_to_key"] = rounds[rounds["accuracy"] == 1].groupby("method")["spent"].min()
    table["peak_draws"] = by_method["draws"].max()
    return table
