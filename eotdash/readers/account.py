"""A reading in words, and as the flags that would ask for it."""

from collections.abc import Sequence

import numpy as np

from eotdash.message import Message
from eotdash.readers.apply.part import Part
from eotdash.readers.options import Changes
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import A_HANDFUL
from eotdash.readers.tools.tool import tool_called

SHAPES = {
    "long": "a row per vote",
    "wide": "a column per source",
    "transposed": "a row per source",
    "lists": "lists of the items that each source says yes to",
}
_TOLD = (Role.ITEM, Role.PAIR, Role.SOURCE, Role.QUESTION, Role.VOTE, Role.PROBABILITY, Role.CONFIDENCE)
_TOLD_TOO = (Role.KNOWN, Role.TIME, Role.ROUND, Role.GROUP, Role.PRICE)


def account_of(layout: Layout) -> Message:
    """One line, such as: a row per vote (item: 'id'; source: 'worker'; vote: 'answer')."""
    roles = [role for role in (*_TOLD, *_TOLD_TOO) if layout.having(role)]
    said = [f"{role}: {{{role}:4}}" for role in roles]
    if not layout.having(Role.ITEM, Role.PAIR) and not {"item", "block"} & set(layout.named):
        said.insert(0, "item: the row's number")
    if len(layout.votes) > 1 and layout.named != ("source",):
        said.append(f"their headers: {' and '.join(layout.named)}")
    tool = tool_called(layout.tool)
    kind = tool.title if tool else SHAPES[layout.shape]
    return Message(f"{kind} ({'; '.join(said)})", **{str(role): layout.having(role) for role in roles})


def account_of_all(parts: Sequence[Part]) -> Message:
    said = [Message("Read it as {account}.", account=account_of(parts[0].layout))]
    for part in parts[1:A_HANDFUL]:
        said.append(
            Message("Read {title} as {account}.", title=part.table.title, account=account_of(part.layout))
        )
    return Message("{said}", said=said)


def outcome_of(part: Part) -> tuple[Message, list[tuple[str, str, str]]]:
    """What comes of it, before spellings are merged or abstentions taken out, and the first answers."""
    rows = np.flatnonzero(part.screened[0] & part.answers.filled)[:A_HANDFUL]
    outcome = Message(
        "That is {votes:answer} by {sources:source} on {items:item}, with the values {values:4}.",
        votes=part.values.total(),
        sources=len(part.sources),
        items=part.ids.distinct,
        values=[value for value, _ in part.values.most_common()] or [""],
    )
    return outcome, list(zip(part.ids.at(rows), part.voters.at(rows), part.answers.at(rows), strict=True))


def flags_of(layout: Layout) -> Changes:
    """The fields of `ReadOptions` that settle its main roles."""

    def joined(role: Role) -> str:
        return "+".join(layout.having(role))

    flags: Changes = {} if layout.tool else {"layout": layout.shape}
    if layout.shape != "transposed":
        flags["item"] = joined(Role.ITEM)
    if layout.having(Role.SOURCE) or layout.shape == "transposed":
        is_by_file = layout.by_file and layout.shape != "transposed"
        flags["source"] = "" if is_by_file else joined(Role.SOURCE)
    if layout.shape == "wide" and layout.having(Role.VOTE):
        flags["sources"] = tuple(layout.votes)
    if layout.shape == "long" and layout.having(Role.VOTE) and not {"block", "class"} & set(layout.named):
        flags["label"] = layout.votes[0]
    flags["question_column"] = joined(Role.QUESTION)
    flags["skip"] = layout.skip
    flags["headers"] = layout.named or ("question",)
    unsaid = (Role.VOTE,) if {"block", "class"} & set(layout.named) else ()
    flags["role"] = {c: str(layout.columns[c]) for c in layout.having(Role.PAIR, Role.PROBABILITY, *unsaid)}
    return flags
