"""Votes in an order that owes nothing to the file, with identical items merged.

Random draws and fixed sampling points treat each position slightly differently. So classes,
sources and items are ordered by fingerprints of the votes themselves: renaming or reordering
anything in the file then gives the very same fit.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from eotdash.arrays import Codes, Floats
from eotdash.votes import UNKNOWN, Votes

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Patterns:
    """A pattern is the votes and the anchor that one or more items have in common."""

    # The new position of each of the file's classes, sources and items.
    class_position: Codes
    source_position: Codes
    pattern_of_item: Codes

    # One entry per pattern.
    count: Codes
    anchor: Codes

    # One entry per vote of a pattern, sorted by pattern.
    pattern: Codes
    source: Codes
    label: Codes
    voice: NDArray[np.float32]
    weight: Floats

    def tally(self, weight: Floats | float = 1.0) -> NDArray[np.float64]:
        """(patterns, classes): the voices for each class, each times its vote's weight."""
        classes = len(self.class_position)
        cell = self.pattern.astype(np.int64) * classes + self.label
        return (
            np.bincount(cell, self.voice * weight, len(self.count) * classes)
            .reshape(-1, classes)
            .astype(float)
        )


def merge_patterns(votes: Votes, voice: NDArray[np.float32]) -> Patterns:
    source_print, class_print = _fingerprints(votes)
    class_position, source_position = _ranks(class_print), _ranks(source_print)
    source, label = source_position[votes.source], class_position[votes.label]
    anchor = np.where(votes.anchor == UNKNOWN, UNKNOWN, class_position[votes.anchor]).astype(np.int32)

    # Twin sources have one fingerprint, so patterns are told apart by position.
    cell = source.astype(np.uint64) * np.uint64(len(votes.classes)) + label.astype(np.uint64)
    key = _summed(hash_array(cell + np.uint64(2**32)), votes.item, hash_array(anchor + 1))
    _, first_item, pattern_of_item, count = np.unique(key, True, True, True)

    kept = np.flatnonzero(first_item[pattern_of_item[votes.item]] == votes.item)
    pattern = pattern_of_item[votes.item[kept]].astype(np.int32)
    order = np.lexsort((cell[kept], pattern))
    kept = kept[order]
    return Patterns(
        class_position=class_position,
        source_position=source_position,
        pattern_of_item=pattern_of_item.astype(np.int32),
        count=count.astype(np.int32),
        anchor=anchor[first_item],
        pattern=pattern[order],
        source=source[kept],
        label=label[kept],
        voice=voice[kept],
        weight=votes.weight[kept],
    )


def _fingerprints(votes: Votes) -> tuple[Hashes, Hashes]:
    """Colour refinement: each round, everything takes on the fingerprints of what it is voted with."""
    item = hash_array((votes.anchor != UNKNOWN).astype(np.uint64))
    source = np.ones(len(votes.sources), np.uint64)
    label = np.bincount(votes.anchor + 1, minlength=len(votes.classes) + 1)[1:].astype(np.uint64)
    for _ in range(4):
        vote = hash_array(
            item[votes.item] + np.uint64(3) * source[votes.source] + np.uint64(5) * label[votes.label]
        )
        item = hash_array(_summed(vote, votes.item, item))
        source = hash_array(_summed(vote, votes.source, source))
        label = hash_array(_summed(vote, votes.label, label))
    return source, label


def _summed(values: Hashes, group: Codes, start: Hashes) -> Hashes:
    total = start.copy()
    np.add.at(total, group, values)
    return total


def _ranks(fingerprints: Hashes) -> Codes:
    return np.argsort(np.argsort(fingerprints, kind="stable")).astype(np.int32)
