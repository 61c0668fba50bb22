"""Counting and grouping votes by their codes, at the speed that a million of them need."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from eotdash.arrays import Codes, Counts, Floats, Rows
from eotdash.votes import Votes


def crosstab(shape: tuple[int, ...], *codes: NDArray[np.integer]) -> Counts:
    """How often each combination of codes occurs. There is one array of codes for each axis."""
    return np.bincount(np.ravel_multi_index(codes, shape), minlength=math.prod(shape)).reshape(shape)


def tally(weight: Floats, shape: tuple[int, ...], *codes: NDArray[np.integer]) -> Floats:
    """The same for votes with weights. Rounded, so that three thirds tie with one."""
    sums = np.bincount(np.ravel_multi_index(codes, shape), weight, math.prod(shape))
    return sums.astype(float, copy=False).round(9).reshape(shape)


def expected_counts(votes: Votes, chances: Floats) -> Floats:
    """(L, d, d) Each source's votes by true class and vote, from each item's (N, d) chances of each class."""
    sources, classes = len(votes.sources), len(votes.classes)
    place = votes.source * classes + votes.label, votes.item
    cast = sparse.csr_array((votes.weight, place), (sources * classes, len(chances)))
    return (cast @ chances).reshape(sources, classes, classes).swapaxes(1, 2).round(9)


def rows_by_code(codes: Codes, size: int) -> list[Rows]:
    """For each code below `size`, the positions that hold it, in order."""
    # NumPy sorts integers of up to 16 bits in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(size)), kind="stable")
    return np.split(order, np.bincount(codes, minlength=size).cumsum()[:-1])


def voices(item: Codes, voter: Codes) -> Rows:
    """A number for each vote, which it shares with its voter's other votes on the same item."""
    pairs = item.astype(np.int64) * (int(voter.max(initial=0)) + 1) + voter
    return pd.factorize(pairs)[0]


def shared_weights(votes: Votes, family: Codes) -> NDArray[np.float32]:
    """The weight of each vote, such that a source and its copies count once on an item."""
    shares = votes.weight.astype(np.float32)
    related = np.flatnonzero(np.bincount(family)[family[votes.source]] > 1)
    voice = voices(votes.item[related], family[votes.source[related]])
    shares[related] /= np.bincount(voice, shares[related])[voice]
    return shares
