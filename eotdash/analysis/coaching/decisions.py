"""What was decided about single votes in feedback meetings. Decisions are a log: the latest one holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args

from eotdash.errors import InputError
from eotdash.votes import Votes

Ruling = Literal["wrong", "right", "unclear"]

_ONE_BOUT_OF_TYPING = timedelta(minutes=2)
"""A note is saved at every key. Changes that follow each other within this time are undone as one."""


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Decision:
    source: str
    """The source's id, which outlasts a rename."""
    item: str
    """The item's id, which no later item can have."""
    voted: str
    other: str
    """The class set against the vote. It is the item's label if the vote was wrong."""
    verdict: Ruling | None
    """Whether the source was wrong or right, or the item unclear. None is a note alone."""
    note: str = ""
    time: str = field(default_factory=_now)

    def __post_init__(self) -> None:
        texts = (self.source, self.item, self.voted, self.other, self.note, self.time)
        if not all(isinstance(text, str) for text in texts):
            raise InputError("A decision's source, item, classes, note and time must be text.")
        if self.verdict not in (*get_args(Ruling), None):
            raise InputError(f"A decision must be wrong, right or unclear, not {self.verdict!r}.")

    @property
    def label(self) -> str | None:
        """The class that the meeting gave the item, if it gave one."""
        if self.verdict == "wrong":
            return self.other
        return self.voted if self.verdict == "right" else None

    @property
    def vote(self) -> tuple[str, str]:
        """What it is about: its source and its item."""
        return self.source, self.item


def standing(decisions: Iterable[Decision]) -> list[Decision]:
    """The latest decision for each source and item, oldest verdict first."""
    latest: dict[tuple[str, str], Decision] = {}
    for decision in decisions:
        earlier = latest.get(decision.vote)
        # Rewording a note must not overrule what a later meeting decided about the item.
        if earlier and (earlier.verdict, earlier.label) != (decision.verdict, decision.label):
            del latest[decision.vote]
        latest[decision.vote] = decision
    return list(latest.values())


def labelling_decisions(decisions: Iterable[Decision]) -> list[Decision]:
    """The decision that gives each reviewed item its class. The latest holds, and `unclear` gives it none."""
    latest = {decision.item: decision for decision in standing(decisions) if decision.verdict}
    return [decision for decision in latest.values() if decision.label is not None]


def with_decision(log: Sequence[Decision], decision: Decision) -> list[Decision]:
    """The log with one more entry. Each entry is one step of Undo, so a note's keystrokes share one."""
    if not log or not _rewords(decision, log[-1]):
        return [*log, decision]
    *before, last = log
    earlier = next((each for each in reversed(before) if each.vote == last.vote), None)
    was_typing = _rewords(last, earlier) if earlier else last.verdict is None
    pause = datetime.fromisoformat(decision.time) - datetime.fromisoformat(last.time)
    if was_typing and pause < _ONE_BOUT_OF_TYPING:
        return [*before, decision]
    return [*log, decision]


def _rewords(later: Decision, earlier: Decision) -> bool:
    """Whether the two differ in nothing but the note."""
    return replace(later, note=earlier.note, time=earlier.time) == earlier


def under_names(decisions: Iterable[Decision], votes: Votes) -> list[Decision]:
    """The decisions about these votes, with today's names in place of the ids. They are only for showing."""
    decisions = list(decisions)
    source_name = dict(zip(votes.roster.ids, votes.sources, strict=True))
    item_code = votes.items.codes_of([each.item for each in decisions])
    return [
        replace(each, source=source_name[each.source], item=votes.items.names[item_code[each.item]])
        for each in decisions
        if each.source in source_name and each.item in item_code
    ]
