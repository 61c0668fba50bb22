"""The relaxed likelihood of Steinhardt and Liang (NIPS 2015), and its rejection sampler.

The poster has one β for each check. Here the checks share one, which has a closed-form update.
"""

from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats
from eotdash.learn.relaxed.tasks import Ints, Task, draw_symbols

BLOCK = 25
"""Guesses drawn at a time. Only those up to the first accepted one are counted."""


def acceptance(failed: Ints, beta: float) -> Floats:
    """The chance of keeping a guess that fails this many checks."""
    return np.exp(-beta * failed)


def log_normaliser_bound(beta: float, checks: int, outcomes: int) -> float:
    """A(β), which is at least the log of the acceptance summed over every y."""
    return checks * float(np.log1p((outcomes - 1) * np.exp(-beta)))


@dataclass(frozen=True, eq=False)
class Accepted:
    examples: Ints
    """The examples that had a guess accepted."""
    z: Ints
    failed: Ints
    draws: Ints
    """The guesses spent on every example, accepted or not."""


def rejection_sample(task: Task, table: Floats, beta: float, cap: int, rng: np.random.Generator) -> Accepted:
    """For each example, guess z from the table until one is accepted or `cap` are spent."""
    z = np.zeros_like(task.words)
    failed = np.full(len(z), -1)
    draws = np.full(len(z), cap)
    for spent in range(0, cap, BLOCK):
        waiting = np.flatnonzero(failed < 0)
        if not len(waiting):
            break
        guesses = draw_symbols(table, task.words[waiting, None].repeat(min(BLOCK, cap - spent), 1), rng)
        misses = task.failed_checks(waiting, guesses)
        kept = rng.random(misses.shape) < acceptance(misses, beta)
        accepted = np.flatnonzero(kept.any(1))
        first = kept[accepted].argmax(1)
        done = waiting[accepted]
        z[done] = guesses[accepted, first]
        failed[done] = misses[accepted, first]
        draws[done] = spent + first + 1
    accepted = np.flatnonzero(failed >= 0)
    return Accepted(accepted, z[accepted], failed[accepted], draws)
