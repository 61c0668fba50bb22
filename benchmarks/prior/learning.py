"""The prior under which the teams' gold is least surprising, by Adam.

Three things are scored, on draws of the weights from the prior: each gold label alone, which is what a user
with no known label gets; a hundred and more labels together, which is high only if the first few foretell the
rest; and how well the sources' intervals hold their accuracies.
"""

from collections.abc import Sequence
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd
from jax.flatten_util import ravel_pytree
from numpyro.optim import Adam
from scipy.special import ndtri

from benchmarks.prior.examples import DRAWS, FIGURES, Arrays, Example
from benchmarks.prior.teams import SIMULATED
from benchmarks.prior.together import marginal_gradient
from eotdash.calibration.block import Guide
from eotdash.calibration.evidence import blocks
from eotdash.calibration.facts import Facts
from eotdash.calibration.prior import SHARED, LearnedPrior, shared_by
from eotdash.posterior import INTERVAL

TOGETHER_WORTH = 2.0
INTERVAL_WORTH, AIMED_MISSES = 5.0, 0.045
"""An interval's ends are scored as if each should miss this often.

On unseen sets they miss about twice as much.
"""
INTERVAL_WORTH_FOR_TOTALS, AIMED_MISSES_FOR_TOTALS = 60.0, 0.015
"""There the interval is the whole point, and few sets have slices to learn from."""
SHARES = {"crowd": 0.34, "llm": 0.26, "rules": 0.2, SIMULATED: 0.4}
"""Of the whole score, for each kind of team."""
CUT_WORTH, PARTIAL_GOLD_WORTH = 0.7, 0.5
START = np.log(0.5)
PULL, PULL_FOR_KINDS, PULL_OF_LEVELS = 0.12, 0.005, 0.001
"""Towards the start: on a fact's slope, on the slope for rules or models, and on the rest."""
STEPS, TEAMS_A_STEP, RATE = 800, 8, 0.04


def learn(stages: Sequence[Sequence[Example]], seed: int = 0) -> LearnedPrior:
    """Each stage learns the blocks that no earlier one had, and leaves the rest as they are.

    So text, confidence or totals change nothing for votes that come without them.
    """
    rng, (flat, unflatten) = np.random.default_rng(seed), _start()
    facts, worth = np.array([each.facts for each in stages[0]]), _worth(stages[0])
    mean = worth @ facts
    ranges = np.array([mean, np.sqrt(worth @ (facts - mean) ** 2), facts.min(axis=0), facts.max(axis=0)])

    learned: set[str] = set()
    for examples in stages:
        present = {"trust", "oddity"}.union(*(each.design.block for each in examples))
        is_new = {name: name.removesuffix(" spread") in present - learned for name in _names()}
        free = ravel_pytree(
            (
                np.full(2, not learned),
                {name: np.full(len(Facts._fields) + 2, new) for name, new in is_new.items()},
            )
        )[0]
        flat = _improved(flat, free, ranges, examples, STEPS // 2 if learned else STEPS, rng)
        learned |= present
    return for_scales(LearnedPrior(ranges, *unflatten(flat)), stages[0], rng)


def for_scales(prior: LearnedPrior, examples: Sequence[Example], rng: np.random.Generator) -> LearnedPrior:
    """The same prior for other votes, and one learned on scales alone for those.

    Grades are far less often right than classes that agree as well, and too few teams have them to show it
    among the rest.
    """
    examples = [each for each in examples if each.facts.ordered]
    place, ranges = Facts._fields.index("ordered"), prior.facts.copy()
    is_slope = np.arange(len(Facts._fields) + 2) == 1 + place
    # Measured from 0 and not from its mean, the fact's slope bears on scales alone.
    shift, ranges[0, place] = ranges[0, place] / ranges[1, place], 0
    slopes = {name: np.r_[row[0] - shift * row[1 + place], row[1:]] for name, row in prior.slopes.items()}

    present = {"trust", "oddity"}.union(*(each.design.block for each in examples))
    free = {name: is_slope & (name.removesuffix(" spread") in present) for name in slopes}
    flat, unflatten = ravel_pytree((prior.plain, slopes))
    flat = _improved(flat, ravel_pytree((np.zeros(2, bool), free))[0], ranges, examples, STEPS // 2, rng)
    return LearnedPrior(ranges, *jax.device_get(unflatten(flat)))


def _improved(flat, free, ranges, examples: Sequence[Example], steps: int, rng: np.random.Generator):
    """The mean of the second half of the steps."""
    worth, start = _worth(examples), _start()[0]
    pull = ravel_pytree((np.array([PULL_OF_LEVELS, PULL]), dict.fromkeys(_names(), _pulls(examples))))[0]
    adam = Adam(lambda step: RATE * jnp.minimum(1, 1.7 - 1.5 * step / steps), b2=0.99, eps=2e-3)
    state, update, late = adam.init(flat), jax.jit(adam.update), []
    levels = ndtri((np.arange(DRAWS) + 0.5) / DRAWS)
    for step in range(steps):
        flat = adam.get_params(state)
        z = rng.permuted(np.tile(levels, (SHARED + len(blocks()), 1)), axis=1)
        noise = rng.standard_normal((FIGURES, DRAWS))
        # Evenly along the list, so that each step sees every kind of team.
        places = np.searchsorted(worth.cumsum(), (np.arange(TEAMS_A_STEP) + rng.random()) / TEAMS_A_STEP)
        drawn = [examples[place] for place in places]
        gradients = [
            _gradient(flat, ranges, each.facts, each.arrays, z, noise, _interval_terms(each))
            for each in drawn
        ]
        gradient = np.nan_to_num(np.array(gradients), posinf=0, neginf=0).clip(-1, 1).mean(axis=0)
        gradient += TOGETHER_WORTH * _gradient_together(flat, ranges, drawn[rng.integers(TEAMS_A_STEP)], rng)
        state = update(free * (gradient + pull * (flat - start)), state)
        if step >= steps / 2:
            late.append(flat)
    return np.mean(late, axis=0)


def _interval_terms(example: Example) -> tuple[float, float]:
    if example.team.slices is None:
        return INTERVAL_WORTH, AIMED_MISSES
    return INTERVAL_WORTH_FOR_TOTALS, AIMED_MISSES_FOR_TOTALS


def _names() -> list[str]:
    spreads = [f"{block.name} spread" for block in blocks() if isinstance(block, Guide)]
    return ["trust", "oddity", *(block.name for block in blocks()), *spreads]


@cache
def _start():
    """Every number starts alike, and no fact matters."""
    slopes = np.r_[START, np.zeros(len(Facts._fields) + 1)]
    return ravel_pytree((np.array([np.log(0.01), 1.0]), dict.fromkeys(_names(), slopes)))


def _pulls(examples: Sequence[Example]) -> np.ndarray:
    """On one number's level and slopes. Kinds of team may differ freely only where all kinds are there."""
    if all(each.team.kind != SIMULATED for each in examples):
        return np.r_[PULL_OF_LEVELS, np.full(len(Facts._fields), PULL), 1]
    by_fact = [PULL_FOR_KINDS if name in ("rules", "models", "unchecked") else PULL for name in Facts._fields]
    return np.r_[PULL_OF_LEVELS, by_fact, PULL_OF_LEVELS]


def _worth(examples: Sequence[Example]) -> np.ndarray:
    """Each team's share of the score.

    A family's whole sets count as one, and so do the teams cut from them.
    """
    table = pd.DataFrame([vars(each.team) for each in examples])
    worth = np.where(table["whole"], 1, CUT_WORTH) * np.where(table["full_gold"], 1, PARTIAL_GOLD_WORTH)
    worth /= table.groupby(["kind", "family", "whole"])["kind"].transform("size")
    worth *= table["kind"].map(SHARES) / worth.groupby(table["kind"]).transform("sum")
    return (worth / worth.sum()).to_numpy()


@jax.jit
@jax.grad
def _gradient(flat, ranges, facts: Facts, arrays: Arrays, z, noise, interval_terms):
    numbers = _numbers(flat, ranges, facts)
    chances = jax.nn.softmax(_logits(numbers, arrays, z), axis=1)
    of_gold = (chances * arrays.gold[..., None]).sum(axis=1)
    items = arrays.real.sum()

    alone = -jnp.log(of_gold.mean(axis=1) + 1e-6) @ arrays.real / items
    worth, misses = interval_terms
    return alone + worth * _interval_loss(chances, arrays, noise, misses)


def _gradient_together(flat, ranges, example: Example, rng: np.random.Generator) -> np.ndarray:
    """That of minus the log probability of many gold labels together, for each label."""
    numbers = jax.device_get(_numbers(flat, ranges, example.facts))
    by_log = marginal_gradient(example, numbers, rng)
    return -np.asarray(_chained(flat, ranges, example.facts, dict.fromkeys(numbers, 0.0) | by_log))


@jax.jit
def _numbers(flat, ranges, facts: Facts):
    return LearnedPrior(ranges, *_start()[1](flat)).numbers(facts, jnp)


@jax.jit
@jax.grad
def _chained(flat, ranges, facts: Facts, by_log):
    return sum(by_log[name] * jnp.log(number) for name, number in _numbers(flat, ranges, facts).items())


def _logits(numbers, arrays: Arrays, z):
    """(ITEMS, d, DRAWS) As `WeightPrior` makes them."""

    def size(name):
        return numbers[name] * jnp.exp(jnp.array(shared_by(name, numbers)) @ z[:SHARED])

    trust = [
        size(name) * jnp.exp(numbers[f"{name} spread"] * own)
        for name, own in zip(arrays.guides, z[SHARED:], strict=False)
    ]
    guided = jnp.stack(list(arrays.guides.values()), axis=2) @ jnp.stack(trust)
    return guided + sum(size(name) * unit for name, unit in arrays.corrections.items())


def _interval_loss(chances, arrays: Arrays, noise, misses):
    """The pinball loss of the ends of each figure's interval."""
    by_cell = chances.reshape(-1, DRAWS)
    by_luck = jnp.sqrt(arrays.figures**2 @ (by_cell * (1 - by_cell)) + 1e-8)
    accuracy = jnp.sort(arrays.figures @ by_cell + by_luck * noise, axis=1)
    ends = accuracy[:, np.floor(np.array(INTERVAL) * DRAWS).astype(int)]
    above, level = (
        (arrays.figures @ arrays.gold.ravel())[:, None] - ends,
        jnp.array([misses, 1 - misses]),
    )
    return jnp.maximum(level * above, (level - 1) * above).mean(axis=0).sum()
