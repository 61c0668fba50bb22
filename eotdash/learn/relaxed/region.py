"""The tractable region: how strict β can be, within the budget, for a model of a given quality."""

import numpy as np
from scipy.optimize import brentq

from eotdash.arrays import Floats
from eotdash.learn.relaxed.learn import CAP_IN_BUDGETS
from eotdash.learn.relaxed.relaxation import acceptance
from eotdash.learn.relaxed.tasks import Task, draw_symbols, table_on_key

LARGEST_BETA = 12.0
EXAMPLES = 300
GUESSES = 500


def largest_tractable_beta(task: Task, table: Floats, budget: int, rng: np.random.Generator) -> float:
    """The β at which the sampler's mean draws reach the budget, by Monte Carlo, up to LARGEST_BETA."""
    examples = np.arange(min(EXAMPLES, len(task.words)))
    guesses = draw_symbols(table, task.words[examples, None].repeat(GUESSES, 1), rng)
    failed = task.failed_checks(examples, guesses)

    def overspend(beta: float) -> float:
        rate = np.clip(acceptance(failed, beta).mean(1), 1e-12, 1 - 1e-12)
        capped_draws = -np.expm1(CAP_IN_BUDGETS * budget * np.log1p(-rate)) / rate
        return float(capped_draws.mean()) - budget

    return LARGEST_BETA if overspend(LARGEST_BETA) <= 0 else float(brentq(overspend, 0, LARGEST_BETA))


def tractable_edge(task: Task, budget: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Shares on the key, and the largest tractable β for a table whose errors are spread evenly."""
    shares = np.linspace(1 / task.symbols, 1, 16)
    edge = [largest_tractable_beta(task, table_on_key(task.key, share), budget, rng) for share in shares]
    return shares, np.array(edge)
