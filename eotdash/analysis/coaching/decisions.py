"""What was decided about single votes in feedback meetings. Decisions are a log: the latest one holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, Self, get_args

from eotdash.errors import InputError

Verdict = Literal["wrong", "right", "unclear"]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Decision:
    """Items, sources and classes go by name, so that a decision outlives any one fit."""

    source: str
    item: str
    voted: str
    other: str
    """The class set against the vote. It is the item's label if the vote was wrong."""
    verdict: Verdict | None
    """Whether the source was wrong or right, or the item unclear. None is a note alone."""
    note: str = ""
    time: str = field(default_factory=_now)

    def __post_init__(self) -> None:
        texts = (self.source, self.item, self.voted, self.other, self.note, self.time)
        if not all(isinstance(text, str) for text in texts):
            raise InputError("A decision's source, item, classes, note and time must be text.")
        if self.verdict not in (*get_args(Verdict), None):
            raise InputError(f"A decision must be wrong, right or unclear, not {self.verdict!r}.")

    @property
    def label(self) -> str | None:
        """The class that the meeting gave the item, if it gave one."""
        return {"wrong": self.other, "right": self.voted}.get(self.verdict or "")

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        try:
            return cls(**record)
        except TypeError as error:
            raise InputError("A saved decision is damaged: it does not have the expected fields.") from error


def standing(decisions: Iterable[Decision]) -> list[Decision]:
    """The latest decision for each source and item, oldest verdict first."""
    latest: dict[tuple[str, str], Decision] = {}
    for decision in decisions:
        key = decision.source, decision.item
        earlier = latest.get(key)
        # Rewording a note must not overrule what a later meeting decided about the item.
        if earlier and (earlier.verdict, earlier.label) != (decision.verdict, decision.label):
            del latest[key]
        latest[key] = decision
    return list(latest.values())


def corrected_labels(decisions: Iterable[Decision]) -> dict[str, str]:
    """Each reviewed item's class. The latest verdict on an item holds, and `unclear` gives it none."""
    labels = {decision.item: decision.label for decision in standing(decisions) if decision.verdict}
    return {item: label for item, label in labels.items() if label is not None}
