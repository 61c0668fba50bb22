"""Who voted what on which item: the value that readers make and everything else reads."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eotdash.arrays import Codes, Floats, Mask
from eotdash.errors import InputError

UNKNOWN = -1
Kind = Literal["person", "model", "rule"]
_NUMBERED = re.compile(r"^([-+]?\d+(?:\.\d+)?)(?:/\d+| ?stars?|\s*[-–:.=(]?\s*[^\W\d].*)?$", re.I)


@dataclass(frozen=True, eq=False)
class Votes:
    """Names are the user's own. Codes index into them. An abstention is the absence of a vote."""

    items: tuple[str, ...]
    sources: tuple[str, ...]
    classes: tuple[str, ...]
    batches: tuple[str, ...]

    # One entry per vote. A source may vote on an item more than once.
    item: Codes
    source: Codes
    label: Codes
    batch: Codes
    time: NDArray[np.datetime64]
    """UTC, and NaT where the file gives none."""

    # One entry per item.
    gold: Codes
    """A known class, or UNKNOWN. The figures about sources go by it, but it never changes a label."""
    anchor: Codes
    """A known class that also teaches the labels, or UNKNOWN."""
    item_info: pd.DataFrame
    """Text columns, in the items' order. `text`, `image` and `link` are shown as such."""

    default_class: str | None = None
    """The class that the user gives to items with no vote, if any."""
    sample: tuple[str, ...] = ()
    """The anchored items that were drawn at random, and so measure how good the labels are."""
    picked: tuple[str, ...] = ()
    """The anchored items that were chosen for looking wrong, and so measure nothing."""
    question: str = ""
    """Which they answer, where a form has several."""
    option: tuple[str, ...] = ()
    """Where they say whether one option of a multi-label answer was ticked: the answer, and the option."""
    ordered: bool = False
    """Whether the classes are the grades of a scale, lowest first."""
    rounded: bool = False
    """Whether those are rounded scores, so that later scores are rounded too."""

    # About the sources, by name.
    groups: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    former: Mapping[str, str] = field(default_factory=dict)
    """For each name that a source had in its file, the one that the user gave it."""
    reference: tuple[str, ...] = ()
    """The sources whose consensus is the standard."""
    margin: float = 0.15
    """How far a stand-in may fall short of a member of the reference, for being cheaper."""

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        items: Sequence[str] | None = None,
        sources: Sequence[str] | None = None,
        classes: Sequence[str] | None = None,
    ) -> Self:
        """From clean text columns `item`, `source` and `label`, and optionally `time` and `batch`.

        Names that are not given are taken in the order of the rows, except classes, which are sorted.
        """
        items = tuple(pd.unique(frame["item"]) if items is None else items)
        sources = tuple(pd.unique(frame["source"]) if sources is None else sources)
        classes = tuple(sorted(pd.unique(frame["label"])) if classes is None else classes)
        batch, batches = pd.factorize(frame["batch"]) if "batch" in frame else (np.zeros(len(frame)), ["1"])
        time = frame["time"] if "time" in frame else np.full(len(frame), np.datetime64("NaT", "s"))
        return cls(
            items=items,
            sources=sources,
            classes=classes,
            batches=tuple(batches),
            item=encode(frame["item"], items, "item"),
            source=encode(frame["source"], sources, "source"),
            label=encode(frame["label"], classes, "class"),
            batch=batch.astype(np.int32),
            time=np.asarray(time, dtype="datetime64[s]"),
            gold=np.full(len(items), UNKNOWN, np.int32),
            anchor=np.full(len(items), UNKNOWN, np.int32),
            item_info=pd.DataFrame(index=range(len(items))),
        )

    def to_frame(self) -> pd.DataFrame:
        """One row per vote: `item`, `source`, `label`."""
        return pd.DataFrame(
            {
                "item": pd.Index(self.items, dtype="str")[self.item],
                "source": pd.Index(self.sources, dtype="str")[self.source],
                "label": pd.Index(self.classes, dtype="str")[self.label],
            }
        )

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def weight(self) -> NDArray[np.float64]:
        """What each vote counts for: a source's repeat votes on an item share the weight of one."""
        pair = pd.factorize(self.item.astype(np.int64) * len(self.sources) + self.source)[0]
        return 1 / np.bincount(pair)[pair]

    @cached_property
    def known(self) -> Codes:
        """(N,) The anchor, or else the gold."""
        return np.where(self.anchor == UNKNOWN, self.gold, self.anchor)

    @cached_property
    def scoring(self) -> Codes:
        """(N,) The known labels that are fair to score by."""
        return np.where(self.among(self.picked), self.gold, self.known)

    @cached_property
    def grades(self) -> Floats:
        """(d,) What each class of a scale is worth: its own number if all have one, and else 1, 2, 3, …"""
        numbers = numbers_in(self.classes)
        steps = np.diff(numbers)
        usable = np.isfinite(numbers).all() and ((steps > 0).all() or (steps < 0).all())
        return numbers if usable else np.arange(1.0, len(numbers) + 1)

    @cached_property
    def distance(self) -> Floats:
        """(d, d) How wrong one class is for another: the grades between them on a scale, and else 1."""
        place = np.arange(float(len(self.classes)))
        steps = np.abs(place[:, None] - place)
        return steps if self.ordered else np.minimum(steps, 1)

    @cached_property
    def closeness(self) -> Floats:
        """(d, d) 1 for the right class, and 0 for the furthest. Without a scale, all others are furthest."""
        return 1 - self.distance / max(self.distance.max(), 1)

    @cached_property
    def match(self) -> Floats:
        """(d, d) How far one class matches another. On a scale, a grade off is half a match."""
        return np.maximum(1 - self.distance / 2, 0) if self.ordered else self.closeness

    @cached_property
    def in_reference(self) -> Mask:
        """(L,) Nobody, if nobody is left outside."""
        members = pd.Index(self.sources, dtype="str").isin(self.reference)
        return members & ~members.all()

    def among(self, items: Collection[str]) -> Mask:
        """(N,)"""
        return pd.Index(self.items, dtype="str").isin(items) if items else np.zeros(len(self.items), bool)

    def select(self, keep: Mask) -> Self:
        """Only the votes where `keep` holds. Every item, source and class stays."""
        return replace(
            self,
            item=self.item[keep],
            source=self.source[keep],
            label=self.label[keep],
            batch=self.batch[keep],
            time=self.time[keep],
        )

    def without_sources(self, names: Collection[str]) -> Self:
        """Drop these sources and their votes. Every item and class stays."""
        if not len(names):
            return self
        kept = np.ones(len(self.sources), bool)
        kept[encode(list(names), self.sources, "source")] = False
        rest = self.select(kept[self.source])
        return replace(
            rest,
            sources=tuple(name for name, keep in zip(self.sources, kept, strict=True) if keep),
            source=(np.cumsum(kept, dtype=np.int32) - 1)[rest.source],
        )

    def with_gold(self, labels: Mapping[str, str]) -> Self:
        return replace(self, gold=self._overwritten(self.gold, labels))

    def with_anchors(self, labels: Mapping[str, str]) -> Self:
        return replace(self, anchor=self._overwritten(self.anchor, labels))

    def _overwritten(self, known: Codes, labels: Mapping[str, str]) -> Codes:
        if not len(labels):
            return known
        known = known.copy()
        known[encode(list(labels), self.items, "item")] = encode(list(labels.values()), self.classes, "class")
        return known


def numbers_in(classes: Sequence[str]) -> Floats:
    """The number in each name such as `4`, `4 stars` or `1 - poor`, or NaN."""
    names = pd.Series(classes, dtype="str").str.replace("−", "-")
    plain = pd.to_numeric(names, errors="coerce")
    return plain.fillna(pd.to_numeric(names.str.extract(_NUMBERED, expand=False))).to_numpy(float)


def encode(values: Sequence[str] | pd.Series, names: Sequence[str], kind: str) -> Codes:
    """The position of each value among the names."""
    wanted = pd.Index(values, dtype="str")
    codes = pd.Index(names, dtype="str").get_indexer(wanted).astype(np.int32)
    if (codes < 0).any():
        raise InputError(f"There is no {kind} called {wanted[codes.argmin()]!r}.")
    return codes
