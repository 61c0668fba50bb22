"""A column as codes into its distinct texts, so that the work is per distinct value."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from eotdash.arrays import Mask, Rows
from eotdash.readers import limits
from eotdash.readers.cells import (
    Picks,
    answer,
    are_wordy,
    fold,
    is_prose,
    lists_among,
    tidy,
    verdicts_among,
    without_point,
)
from eotdash.readers.thresholds import FIRST_VALUES, NEARLY_ALL

_ON, _OFF = ("true", "1", "x", "on", "yes", "checked"), ("false", "0", "no", "unchecked")
_ROOM = 5 * limits.MAX_CLASSES
"""Distinct values that may be classes, with their spellings."""
_MEDIA = re.compile(r"(https?|s3|gs)://|data:\w+/|.*\.(jpe?g|png|gif|webp|tiff?|wav|mp[34]|pdf|txt)$", re.I)


@dataclass(frozen=True, eq=False)
class Column:
    codes: Rows
    texts: list[str]
    """Each once, in the order in which they first appear. An empty cell is ""."""

    @classmethod
    def of(cls, values: Iterable[object]) -> Self:
        if not isinstance(values, pd.Series | np.ndarray) or (
            values.dtype == object and pd.api.types.infer_dtype(values) != "string"
        ):
            values = np.array([tidy(value) for value in values], dtype=object)
        if isinstance(values, pd.Series):
            values = values.to_numpy() if values.dtype.kind in "iubf" and not values.hasnans else values.array
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        if isinstance(distinct, np.ndarray) and distinct.dtype.kind in "iub":
            return cls(codes, list(map(str, distinct.tolist())))
        return cls.merged(
            codes, list(map(tidy, distinct.tolist() if distinct.dtype.kind == "O" else distinct))
        )

    @classmethod
    def merged(cls, codes: Rows, texts: Sequence[str]) -> Self:
        """`texts[codes]`, where the texts may repeat."""
        distinct = list(dict.fromkeys(texts))
        if len(distinct) == len(texts):
            return cls(codes, distinct)
        return cls(pd.factorize(np.array(texts, dtype=object))[0][codes], distinct)

    @classmethod
    def picked(cls, codes: Rows, texts: Sequence[str]) -> Self:
        """`texts[codes]`, where the texts may also go unused or come in another order."""
        local, used = pd.factorize(codes)
        return cls.merged(local, [texts[code] for code in used.tolist()])

    @classmethod
    def constant(cls, text: str, rows: int) -> Self:
        return cls(np.zeros(rows, np.int32), [text])

    @classmethod
    def stacked(cls, columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        starts = np.cumsum([0, *(len(column.texts) for column in columns)])
        codes = np.concatenate([column.codes + start for column, start in zip(columns, starts, strict=False)])
        return cls.merged(codes, list(chain.from_iterable(column.texts for column in columns)))

    @classmethod
    def joined(cls, columns: Sequence["Column"], between: str) -> "Column":
        """Each row's texts as one."""
        if len(columns) == 1:
            return columns[0]
        codes = joint(*(column.codes for column in columns))
        first = first_rows(codes)
        rows = zip(*(column.at(first) for column in columns), strict=True)
        return cls.merged(codes, [between.join(row) if any(row) else "" for row in rows])

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return iter(self.at(slice(None)))

    def at(self, rows: Rows | Mask | slice) -> list[str]:
        return [self.texts[code] for code in self.codes[rows].tolist()]

    def take(self, rows: Rows | Mask) -> "Column":
        return Column.picked(self.codes[rows], self.texts)

    def only(self, rows: Mask) -> "Column":
        """With the other rows emptied."""
        return Column.picked(np.where(rows, self.codes, len(self.texts)), [*self.texts, ""])

    def otherwise(self, other: "Column | None") -> "Column":
        """With the other's cells in place of the empty ones."""
        if other is None:
            return self
        codes = np.where(self.filled, self.codes, other.codes + len(self.texts))
        return Column.picked(codes, self.texts + other.texts)

    def recode(self, change: Callable[[str], str]) -> "Column":
        return Column.merged(self.codes, list(map(change, self.texts)))

    def look_up(
        self, value_of: Callable[[str], Any], dtype: DTypeLike = np.int32, rows: Rows | slice = slice(None)
    ) -> NDArray[Any]:
        """`value_of` each cell."""
        return np.array(list(map(value_of, self.texts)), dtype=dtype)[self.codes[rows]]

    def count(self, rows: Mask | slice = slice(None)) -> Counter[str]:
        """How often each value occurs, the empty one aside."""
        counts = np.bincount(self.codes[rows], minlength=len(self.texts)).tolist()
        return Counter({text: n for text, n in zip(self.texts, counts, strict=True) if text and n})

    @cached_property
    def filled(self) -> Mask:
        return self.codes != (self.texts.index("") if self.distinct < len(self.texts) else -1)

    @cached_property
    def distinct(self) -> int:
        return len(self.texts) - ("" in self.texts)

    @cached_property
    def some(self) -> list[str]:
        """The first of its values, to go by."""
        return [text for text in self.texts[:FIRST_VALUES] if text]

    @property
    def is_unique(self) -> bool:
        return self.distinct >= NEARLY_ALL * int(np.count_nonzero(self.filled))

    @cached_property
    def as_ids(self) -> "Column":
        """Ids such as 12.0 become 12, unless they stand beside ids such as 12.1."""
        dotted = [text for text in self.texts if "." in text] if "." in "".join(self.texts) else []
        return self.recode(without_point) if dotted and all(without_point(t) != t for t in dotted) else self

    @cached_property
    def picks(self) -> Picks:
        """The classes in those of its first values that are lists, or verdicts with a reason."""
        values = [text for text in self.texts[:_ROOM] if text]
        return lists_among(values) or verdicts_among(values)

    @cached_property
    def votes(self) -> Counter[str]:
        """How often each class is picked, in its plain spelling. Empty where the values can't be classes."""
        if self.distinct > _ROOM and not (lists_among(self.some) or verdicts_among(self.some)):
            return Counter()
        votes = Counter[str]()
        for text, times in zip(self.texts[:_ROOM], np.bincount(self.codes).tolist(), strict=False):
            for name in self.picks.get(text, (text,) if text else ()):
                votes[fold(name)] += times
        is_nested = any(name.startswith(("[[", "[{", "{")) and "," in name for name in votes)
        return Counter() if is_nested or is_prose(votes) else votes

    @cached_property
    def reads_as_text(self) -> bool:
        """For a column about the items, in which each text may stand once per vote."""
        return (
            self.distinct > len(self) / limits.MAX_QUESTIONS
            and are_wordy(self.some)
            and any(" " in t for t in self.some)
        )

    @property
    def names_media(self) -> bool:
        return sum(_MEDIA.match(text[:300]) is not None for text in self.some) > len(self.some) / 2

    @property
    def shows_an_item(self) -> bool:
        return self.reads_as_text or self.names_media

    @property
    def is_box(self) -> bool:
        """Whether it says only if a box was ticked."""
        return self.distinct > 0 and all(fold(text) in _ON + _OFF for text in self.some)

    @property
    def ticked(self) -> Mask:
        return self.look_up(lambda text: fold(text) in _ON, bool)


Cells = dict[str, Column]


def ticks_as_answer(boxes: Cells) -> Column:
    """From a true-or-false column for each class."""
    ticks = np.array([column.ticked for column in boxes.values()])
    codes, classes = joint(*ticks), np.array(list(boxes), object)
    return Column.merged(codes, [answer(classes[ticks[:, row]].tolist()) for row in first_rows(codes)])


def height(cells: Cells) -> int:
    return len(next(iter(cells.values()), ()))


def taken(cells: Cells, rows: Rows | Mask) -> Cells:
    return {name: column.take(rows) for name, column in cells.items()}


def joint(first: Rows, *others: Rows) -> Rows:
    """A code for each different row of these codes, numbered as they first appear."""
    for codes in others or (np.zeros(1, int),):
        first = pd.factorize(first.astype(np.int64) * (int(codes.max(initial=0)) + 1) + codes)[0]
    return first


def count_distinct(*codes: Rows) -> int:
    return int(joint(*codes).max(initial=-1)) + 1


def determines(one: Rows, other: Rows) -> bool:
    """Whether the other is the same wherever the one is."""
    return count_distinct(one, other) == count_distinct(one)


def first_rows(codes: Rows) -> Rows:
    """Where each code first appears, for codes that are numbered in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
