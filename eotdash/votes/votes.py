"""Who voted what on which item."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.votes.codes import encode, renumbered
from eotdash.votes.items import Items
from eotdash.votes.known import Known, Origin
from eotdash.votes.question import Question
from eotdash.votes.roster import Roster

PER_VOTE = ("item", "source", "label", "batch", "time", "confidence", "score")
"""The fields that have an entry for each vote."""


@dataclass(frozen=True, eq=False)
class Votes:
    """An abstention is the absence of a vote. A source may vote on an item more than once."""

    items: Items
    roster: Roster
    question: Question
    known: Known
    batches: tuple[str, ...]
    """The names of the rounds, and of the files or batches within them."""

    # Codes into the values above.
    item: Codes
    source: Codes
    label: Codes
    batch: Codes

    time: NDArray[np.datetime64]
    """UTC, and NaT where the file gives none."""
    confidence: Floats
    """Higher is surer, on any scale that a source keeps to. NaN where it gave none."""
    score: Floats
    """The number that was given, where the label is that number rounded to a grade. Else NaN."""

    @classmethod
    def of(
        cls, items: Items, roster: Roster, question: Question, item: Rows, source: Rows, label: Rows
    ) -> Self:
        """Bare votes: one round, and no time, confidence or known label."""
        return cls(
            items,
            roster,
            question,
            Known(len(items)),
            batches=("1",),
            item=np.asarray(item, np.int32),
            source=np.asarray(source, np.int32),
            label=np.asarray(label, np.int32),
            batch=np.zeros(len(item), np.int32),
            time=np.full(len(item), np.datetime64("NaT", "s")),
            confidence=np.full(len(item), np.nan, np.float32),
            score=np.full(len(item), np.nan, np.float32),
        )

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        items: Sequence[str] | None = None,
        sources: Sequence[str] | None = None,
        classes: Sequence[str] | None = None,
    ) -> Self:
        """From clean text columns `item`, `source` and `label`, and any of `time`, `batch` and `confidence`.

        Names that are not given are taken in the order of the rows, except classes, which are sorted.
        """
        items = tuple(pd.unique(frame["item"]) if items is None else items)
        sources = tuple(pd.unique(frame["source"]) if sources is None else sources)
        classes = tuple(sorted(pd.unique(frame["label"])) if classes is None else classes)
        votes = cls.of(
            Items.named(items),
            Roster.named(sources),
            Question(classes),
            item=encode(frame["item"], items, "item"),
            source=encode(frame["source"], sources, "source"),
            label=encode(frame["label"], classes, "class"),
        )
        if "batch" in frame:
            batch, batches = pd.factorize(frame["batch"])
            votes = replace(votes, batch=batch.astype(np.int32), batches=tuple(batches))
        if "time" in frame:
            votes = replace(votes, time=np.asarray(frame["time"], "datetime64[s]"))
        if "confidence" in frame:
            votes = replace(votes, confidence=np.asarray(frame["confidence"], np.float32))
        return votes

    def to_frame(self) -> pd.DataFrame:
        """One row per vote: `item`, `source`, `label`, and `confidence` if any vote has one."""
        frame = pd.DataFrame(
            {
                "item": pd.Index(self.items.names, dtype="str")[self.item],
                "source": pd.Index(self.sources, dtype="str")[self.source],
                "label": pd.Index(self.classes, dtype="str")[self.label],
            }
        )
        return frame.assign(confidence=self.confidence) if self.has_confidence else frame

    def __len__(self) -> int:
        return len(self.item)

    @property
    def sources(self) -> tuple[str, ...]:
        """Their names."""
        return self.roster.names

    @property
    def classes(self) -> tuple[str, ...]:
        return self.question.classes

    @cached_property
    def has_confidence(self) -> bool:
        return not np.isnan(self.confidence).all()

    @cached_property
    def weight(self) -> NDArray[np.float64]:
        """What each vote counts for: a source's repeat votes on an item share the weight of one."""
        pair = pd.factorize(self.item.astype(np.int64) * len(self.sources) + self.source)[0]
        return 1 / np.bincount(pair)[pair]

    @cached_property
    def voted(self) -> Mask:
        """(N,) The items that have a vote."""
        return np.bincount(self.item, minlength=len(self.items)) > 0

    def select(self, keep: Mask | Rows) -> Self:
        """Only these votes. Every item, source and class stays."""
        return replace(self, **{name: getattr(self, name)[keep] for name in PER_VOTE})

    def without_sources(self, names: Collection[str]) -> Self:
        """Without these sources and their votes. Every item and class stays."""
        if not len(names):
            return self
        kept = np.ones(len(self.sources), bool)
        kept[encode(list(names), self.sources, "source")] = False
        rest = self.select(kept[self.source])
        return replace(rest, roster=self.roster.only(kept), source=renumbered(kept)[rest.source])

    def with_items(self, names: Sequence[str]) -> Self:
        """The same votes on these items, which include all that it has, in this order."""
        moved = encode(self.items.names, names, "item")
        known = self.known.on_items(moved, len(names))
        return replace(self, items=self.items.with_names(names), item=moved[self.item], known=known)

    def with_classes(self, classes: Sequence[str]) -> Self:
        """The same votes with these classes, which include all that it has, in this order."""
        moved = encode(self.classes, classes, "class")
        question = replace(self.question, classes=tuple(classes))
        return replace(self, question=question, label=moved[self.label], known=self.known.on_classes(moved))

    def with_columns(self, columns: pd.DataFrame) -> Self:
        """With these in place of the items' columns."""
        return replace(self, items=self.items.with_columns(columns))

    def with_question(self, question: Question) -> Self:
        return replace(self, question=question)

    def with_roster(self, roster: Roster) -> Self:
        return replace(self, roster=roster)

    def with_known(self, known: Known) -> Self:
        return replace(self, known=known)

    def without_known(self) -> Self:
        return self.with_known(Known(len(self.items)))

    def with_gold(self, labels: Mapping[str, str], origin: Origin = Origin.FILE, via: str = "") -> Self:
        """`labels` has a class for each of some items, by name."""
        return self.with_known(self.known.plus(*self._coded(labels), teaches=False, origin=origin, via=via))

    def with_anchors(self, labels: Mapping[str, str], origin: Origin = Origin.FILE, via: str = "") -> Self:
        return self.with_known(self.known.plus(*self._coded(labels), teaches=True, origin=origin, via=via))

    def _coded(self, labels: Mapping[str, str]) -> tuple[Codes, Codes]:
        item = encode(list(labels), self.items.names, "item")
        return item, encode(list(labels.values()), self.classes, "class")
