"""Readings that are too close to call, put as a question in plain words."""

from collections.abc import Sequence

from eotdash.message import Message
from eotdash.readers.layout import Layout
from eotdash.readers.names import FILE
from eotdash.readers.options import AmbiguousError, Choice
from eotdash.readers.part import Part
from eotdash.readers.table import Table

_QUESTIONS = {
    "layout": "How is this table laid out?",
    "source": "Which column says who voted?",
    "question_column": "Sources have several votes under one id. What are those?",
    "item": "Which column names the items?",
    "label": "Which column holds the votes?",
    "question": "Do the columns hold several questions?",
    "sources": "Which columns are sources?",
}
_SHAPES = {"long": "A row per vote", "wide": "A column per source", "transposed": "A row per source"}


def differences(rivals: Sequence[Layout]) -> list[str]:
    """The options in which they differ, the weightiest first."""
    return [name for name in _QUESTIONS if len({rival.changes.get(name) for rival in rivals}) > 1]


def question_about(table: Table, rivals: Sequence[Layout], is_senseless: bool) -> AmbiguousError:
    topic = next(iter(differences(rivals)), "")
    kind, odd = _QUESTIONS.get(topic, "Is this right?"), list[str]()
    if topic == "sources" and set(rivals[1].sources) & set(rivals[0].sources):
        odd = sorted(set(rivals[0].sources) ^ set(rivals[1].sources))
        kind = "Is {odd} a source? It looks like the others' majority or mean, or an expert's final word."
    choices = []
    for rival in rivals:
        changes = dict(rival.changes)
        # The sources may be thousands, and need saying only where they are what differs.
        if "sources" not in differences([other for other in rivals if other.shape == rival.shape]):
            changes.pop("sources", None)
        elif rival.gold:
            changes["gold_column"] = rival.gold
        preview = Part(rival, (table,), table.stem).preview()
        choices.append(Choice(changes, _gist(rival, topic, odd), account_of(rival), *preview))
    cause = "However it is read, many votes repeat, are lost or share no class. " if is_senseless else ""
    return AmbiguousError(Message(cause + kind, odd=odd), choices)


def _gist(layout: Layout, topic: str, odd: list[str]) -> Message:
    if odd:
        return Message("A source" if odd[0] in layout.sources else "Not a source")
    if topic == "question":
        return Message("Several questions" if layout.questions else "One question")
    if topic == "question_column":
        is_joined = layout.changes.get("question_column") == "" and "+" in (layout.item or "")
        return Message(
            "Other questions" if layout.question else "Other items" if is_joined else "Repeat votes"
        )
    if topic in ("item", "source", "label", "sources"):
        none = "The row's number" if topic == "item" else "The file's name"
        return Message("{names:3}" if (chosen := getattr(layout, topic)) else none, names=chosen)
    return Message(_SHAPES.get(layout.shape or "", "As exported"))


def account_of(layout: Layout) -> Message:
    if layout.shape == "transposed":
        return Message("The sources are {names:3}, a row each. Each column is an item.", names=layout.sources)
    item = [layout.item] if "+" not in (layout.item or "") else str(layout.item).split("+")
    said = ["Each row is an item." if not layout.item else "The items are in {item}."]
    said += ["Each file has items of its own."] * (FILE in item)
    if layout.sources:
        said.append("The sources are {sources:8}, a column each.")
    elif layout.source:
        said.append("The sources are in {source}, and the votes in {label}.")
    else:
        said.append("Each file is a source, and the votes are in {label}.")
    if layout.question:
        said.append(
            "Each file is a question." if layout.question == FILE else "The questions are in {column}."
        )
    elif layout.sources and layout.questions:
        said.append("The questions are {questions}.")
    return Message(
        " ".join(said),
        item=[column for column in item if column != FILE],
        sources=[layout.called.get(column, column) for column in layout.sources],
        source=layout.source,
        label=layout.label,
        column=layout.question,
        questions=list(layout.questions),
    )
