"""FIXED and ADAPT: stochastic EM on the relaxed likelihood. The poster gives no update, so this is ours."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats
from eotdash.learn.relaxed.relaxation import Accepted, rejection_sample
from eotdash.learn.relaxed.tasks import Task

ROUNDS = 50
BUDGET = 50
"""τ, the draws that an example should take in a round, on average."""
CAP_IN_BUDGETS = 10
"""An example is given up after so many times τ draws, so that one can't stall a round."""
SMOOTHING = 0.1
"""Added to every count, so that a symbol which was never accepted can still be drawn."""


@dataclass(frozen=True)
class EmStep:
    beta: float
    draws: float
    """D, the mean over the examples."""
    key_share: float
    """The mean probability of the key symbol in the table that the round drew from."""
    accuracy: float
    """The share of the table's rows that peak at the key, after the round."""


def learn(
    task: Task,
    rng: np.random.Generator,
    fixed_beta: float | None = None,
    budget: int = BUDGET,
    on_round: Callable[[int], None] = lambda done: None,
) -> tuple[Floats, list[EmStep]]:
    """The table P(symbol | word) and how it was reached: by FIXED at `fixed_beta`, or else by ADAPT."""
    table = np.full((len(task.key), task.symbols), 1 / task.symbols)
    beta = safe_beta(task, budget) if fixed_beta is None else fixed_beta
    rounds = []
    for done in range(1, ROUNDS + 1):
        sample = rejection_sample(task, table, beta, CAP_IN_BUDGETS * budget, rng)
        key_share = float(table[np.arange(len(table)), task.key].mean())
        if len(sample.examples):
            table = count_pairs(task, sample)
        rounds.append(EmStep(beta, float(sample.draws.mean()), key_share, accuracy(task, table)))
        if fixed_beta is None:
            beta = adapt_beta(task, sample, beta, budget)
        on_round(done)
    return table, rounds


def count_pairs(task: Task, sample: Accepted) -> Floats:
    counts = np.full((len(task.key), task.symbols), SMOOTHING)
    np.add.at(counts, (task.words[sample.examples], sample.z), 1)
    return counts / counts.sum(1, keepdims=True)


def accuracy(task: Task, table: Floats) -> float:
    """The share of the rows that peak at the key. A tie counts as a pick among the tied would."""
    peaks = table == table.max(1, keepdims=True)
    return float((peaks[np.arange(len(table)), task.key] / peaks.sum(1)).mean())


def safe_beta(task: Task, budget: int) -> float:
    """The β that is within budget for every table, since no guess fails more than all k checks."""
    return math.log(budget) / task.symbols


def likeliest_beta(mean_failed: float, checks: int, outcomes: int) -> float:
    """EM's step with no budget: the β that minimises β·m̄ + A(β)."""
    failing = min(mean_failed / checks, 1 - 1e-9)
    return math.log((outcomes - 1) * (1 - failing) / failing)


def adapt_beta(task: Task, sample: Accepted, beta: float, budget: int) -> float:
    if not len(sample.examples):
        return safe_beta(task, budget)
    mean_failed = max(float(sample.failed.mean()), 1 / len(task.words))
    # To first order, log(draws) grows with β at the rate of the accepted guesses' mean m.
    affordable = beta + math.log(budget / sample.draws.mean()) / max(mean_failed, 1)
    likeliest = likeliest_beta(mean_failed, task.symbols, task.outcomes)
    return max(safe_beta(task, budget), min(likeliest, affordable))
