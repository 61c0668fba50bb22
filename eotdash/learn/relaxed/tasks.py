"""The poster's two tasks: words x give hidden symbols z, and only y = f(z) is seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Floats

Ints = NDArray[np.integer]

OBJECTS = 64
"""A predicate is a set of objects, held as the bits of one integer."""


@dataclass(frozen=True, eq=False)
class Task:
    words: Ints
    """(n, L) The input x of each example."""
    seen: Ints
    """(n, k) What y answers to each of the k checks."""
    project: Callable[[Ints], Ints]
    """From z (..., L) to what f(z) answers to each check (..., k)."""
    outcomes: int
    """|Y|, the number of answers that one check can have."""
    key: Ints
    """The symbol that each word stands for. It only scores."""

    @property
    def symbols(self) -> int:
        """k, which is the number of checks too."""
        return self.seen.shape[1]

    def failed_checks(self, examples: Ints, z: Ints) -> Ints:
        """m for each of several guesses z (examples, guesses, L)."""
        return (self.project(z) != self.seen[examples, None]).sum(-1)


def draw_symbols(table: Floats, words: Ints, rng: np.random.Generator) -> Ints:
    """One symbol for each word, from that word's row of the table."""
    rows, symbols = table.shape
    # Row r's cumulative sums are laid along r to r + 1, so that one search serves every word.
    edges = (table.cumsum(1) + np.arange(rows)[:, None]).ravel()
    found = np.searchsorted(edges, words + rng.random(words.shape), side="right")
    return np.clip(found - words * symbols, 0, symbols - 1)


def table_on_key(key: Ints, share: float) -> Floats:
    """The table that gives each word's key symbol this share, and spreads the rest evenly."""
    return np.where(np.eye(len(key), dtype=bool)[key], share, (1 - share) / (len(key) - 1))


def count_symbols(z: Ints, symbols: int) -> Ints:
    rows = z.reshape(-1, z.shape[-1])
    cells = rows + symbols * np.arange(len(rows))[:, None]
    return np.bincount(cells.ravel(), minlength=len(rows) * symbols).reshape(*z.shape[:-1], symbols)


def counting_task(words: Ints, z: Ints, key: Ints, symbols: int) -> Task:
    """y is the count of each symbol. Check j: symbol j has the right count."""
    outcomes = words.shape[1] + 1
    return Task(words, count_symbols(z, symbols), lambda guess: count_symbols(guess, symbols), outcomes, key)


def translation(rng: np.random.Generator, examples: int = 300, symbols: int = 20, length: int = 10) -> Task:
    """Unordered translation: each word becomes its key symbol nine times in ten."""
    key = rng.permutation(symbols)
    words = rng.integers(symbols, size=(examples, length))
    return counting_task(words, draw_symbols(table_on_key(key, 0.9), words, rng), key, symbols)


def parsing(rng: np.random.Generator, examples: int = 300, symbols: int = 30, length: int = 10) -> Task:
    """Conjunctive parsing: y is the set of objects that all of the words' predicates hold."""
    key = rng.permutation(symbols)
    words = rng.integers(symbols, size=(examples, length))
    predicates = np.packbits(rng.random((symbols, OBJECTS)) < 0.85, axis=1).view(np.uint64)[:, 0]

    def lies_inside(z: Ints) -> Ints:
        shared = np.bitwise_and.reduce(predicates[z], axis=-1)
        return ((shared[..., None] & ~predicates) == 0).view(np.int8)

    return Task(words, lies_inside(key[words]), lies_inside, 2, key)


TASKS: dict[str, Callable[[np.random.Generator], Task]] = {"translation": translation, "parsing": parsing}
