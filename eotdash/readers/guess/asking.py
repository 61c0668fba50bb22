"""Readings that are too close to call, put as a question in plain words."""

from collections.abc import Sequence

from eotdash.message import Message
from eotdash.readers.account import SHAPES, account_of, flags_of, outcome_of
from eotdash.readers.apply.answers import apply
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.options import AmbiguousError, Changes, Choice
from eotdash.readers.recipe import Layout, Role

_QUESTIONS = {
    "skip": "Should they be left out?",
    "layout": "How is this table laid out?",
    "headers": "What do the headers of the votes name?",
    "role": "What do the votes mean?",
    "source": "Which column says who voted?",
    "question_column": "Sources have several votes under one id. What are those?",
    "item": "Which column names the items?",
    "label": "Which column holds the votes?",
    "sources": "Which columns are sources?",
}


def differences(rivals: Sequence[Candidate]) -> list[str]:
    """The flags in which they differ, the weightiest first."""
    flags = [flags_of(rival.layout) for rival in rivals]
    if len(rivals) < 2 or rivals[0].layout.columns != rivals[1].layout.columns:
        flags = [each | {"skip": None} for each in flags]
    return [name for name in _QUESTIONS if any(each.get(name) != flags[0].get(name) for each in flags)]


def question_about(
    sheet: Sheet, rivals: Sequence[Candidate], objection: Message | None = None
) -> AmbiguousError:
    topic = next(iter(differences(rivals)), "")
    kind, odd = _QUESTIONS.get(topic, "Is this right?"), list[str]()
    if topic == "sources" and set(rivals[1].layout.votes) & set(rivals[0].layout.votes):
        odd = sorted(set(rivals[0].layout.votes) ^ set(rivals[1].layout.votes))
        kind = "Is {odd} a source? It" if len(odd) == 1 else "Are {odd} sources? Each"
        kind += " may be the true answer, the others' majority, or about the item."
    if topic == "role" and any(rival.layout.having(Role.PAIR) for rival in rivals):
        kind = "Some pairs are shown in both orders. Is each order an item of its own?"
    choices = []
    for rival in rivals:
        account = Message("It is {account}.", account=account_of(rival.layout))
        outcome = outcome_of(apply(rival.layout, sheet.table))
        choices.append(
            Choice(_changes(rival, rivals), _gist(rival.layout, topic, odd), account, *outcome, rival.layout)
        )
    return AmbiguousError(
        Message("{objection} " + kind if objection else kind, objection=objection, odd=odd), choices
    )


def _changes(rival: Candidate, rivals: Sequence[Candidate]) -> Changes:
    """The flags for it, less those that go without saying. The sources may be thousands."""
    layout, flags = rival.layout, flags_of(rival.layout)
    differing = differences([other for other in rivals if other.layout.shape == layout.shape])
    if (
        "role" in differing
        and not flags["role"]
        and any(each.layout.having(Role.PROBABILITY) for each in rivals)
    ):
        flags["role"] = dict.fromkeys(layout.votes[:1], str(Role.VOTE))
    if "skip" not in differing:
        del flags["skip"]
    if len(layout.named) < 2 and not {"block", "class"} & set(layout.named) and "headers" not in differing:
        del flags["headers"]
    if "sources" in differing and layout.having(Role.KNOWN):
        flags["gold_column"] = layout.having(Role.KNOWN)[0]
    if "sources" not in differing and "headers" not in flags:
        flags.pop("sources", None)
    return {
        name: value
        for name, value in flags.items()
        if value or name in ("item", "source") or (name in differing and name not in ("role", "skip"))
    }


def _gist(layout: Layout, topic: str, odd: list[str]) -> Message:
    if odd:
        return Message("A source" if odd[0] in layout.votes else "Not a source")
    if topic == "skip":
        return Message("Without those rows" if layout.skip else "With all the rows")
    if topic == "headers":
        return Message(f"The {', then the '.join(layout.named) or 'question'}")
    if topic == "role" and layout.having(Role.PAIR, Role.PROBABILITY):
        return Message("One item, with its votes turned" if layout.having(Role.PAIR) else "Probabilities")
    if topic == "role":
        return Message("As they stand")
    if topic == "question_column":
        is_joined = len(layout.having(Role.ITEM)) > 1
        return Message(
            "Other questions"
            if layout.having(Role.QUESTION)
            else "Other items"
            if is_joined
            else "Repeat votes"
        )
    roles = {"item": Role.ITEM, "source": Role.SOURCE, "label": Role.VOTE, "sources": Role.VOTE}
    if topic in roles:
        return Message(
            "{names:3}" if (chosen := layout.having(roles[topic])) else "The row's number", names=chosen
        )
    return Message("Lists of what each kept" if layout.listed else SHAPES[layout.shape].capitalize())
