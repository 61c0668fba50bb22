"""A further batch of votes added to those that a project has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from eotdash.arrays import Codes
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, scores
from eotdash.readers.assembly.identity import Register, Unit, plain_content
from eotdash.readers.assembly.items import with_info
from eotdash.readers.assembly.repeats import drop_repeats
from eotdash.readers.assembly.scale import in_order
from eotdash.readers.cells import tidy
from eotdash.readers.column import Column
from eotdash.readers.names import asides, made_distinct
from eotdash.readers.options import Repeats
from eotdash.readers.source_names import named_like, spelled_like
from eotdash.readers.thresholds import FIRST_VALUES
from eotdash.tally.scales import order_by_name
from eotdash.votes import Roster, Votes, encode
from eotdash.votes.codes import renumbered

_WITHIN = ": "
"""Between an added file's name and each of its own batches."""


class NothingNewError(InputError):
    """A batch holds no vote that the project lacks."""


class NewGradeError(InputError):
    """A batch has grades that the scale lacks, and their names don't say where they go."""

    def __init__(self, new: Sequence[str], old: Sequence[str]) -> None:
        said = "The new votes have {new}, which the scale {old:12} lacks. Say where on the scale that goes."
        super().__init__(Message(said, new=new, old=old), (*old, *new))

    @property
    def grades(self) -> tuple[str, ...]:
        """For `add_batch(order=...)`, once the user has put them in order."""
        return self.args[1]

    def __str__(self) -> str:
        return str(self.message)


def add_batch(
    votes: Votes,
    more: Votes,
    name: str,
    repeats: Repeats = "auto",
    new_items: bool = False,
    minted: bool = False,
    order: Sequence[str] = (),
) -> Votes:
    """Items, sources and classes are matched by name, and the old ones keep their places.

    `new_items` says that the batch's items are others, even where their ids are the same. So are those
    whose text or image differs. Items with the same content under other ids are one, if most of the
    batch's are, or if a tool `minted` its ids. `order` places new grades on a scale.
    """
    rounds = round_names(votes.batches)
    name = unused_round(rounds, name)
    added = [name] if len(more.batches) == 1 else [name + _WITHIN + batch for batch in more.batches]
    batches = made_distinct([*votes.batches, *added])
    same = {} if new_items else same_content(votes, more, minted)
    others = set(more.items.names) if new_items else restarted_ids(votes, more)
    # Not the file's name, which may be a colleague's, and an item's id is shown in meetings.
    items = [f"round {len(rounds) + 1}/{item}" if item in others else item for item in more.items.names]
    fresh = made_distinct([*votes.items.names, *items])[len(votes.items) :]
    items = [
        same.get(old) or (new if old in others else old)
        for old, new in zip(more.items.names, fresh, strict=True)
    ]
    more = named_like(
        replace(more, items=replace(more.items, names=tuple(items))), votes.sources, votes.roster.former
    )
    more = scores.unrounded(more) if votes.question.rounded else more
    sources, source_code = _joined(votes.sources, more.sources, {})
    classes, class_code = _joined(
        votes.classes, more.classes, scores.rounding_like(votes, more.classes, grows=True)
    )
    if len(votes.classes) > 1 and (class_code >= len(votes.classes)).all():
        kind = (
            "The new votes have the classes {new}, but the project has {old}. "
            "Use the same names, or name numbered classes in their order{--classes}."
        )
        raise InputError(Message(kind, new=more.classes, old=votes.classes))
    limits.check_votes(len(votes) + len(more))
    limits.check_sources(len(sources))
    limits.check_classes(len(classes))

    joined = votes.with_items(list(dict.fromkeys((*votes.items.names, *more.items.names))))
    item_code = encode(more.items.names, joined.items.names, "item")
    old = _frame(joined, joined.item, joined.source, joined.label, joined.batch)
    new = _frame(more, item_code[more.item], source_code[more.source], class_code[more.label], more.batch)
    new["part"] += len(votes.batches)
    frame, _ = drop_repeats(pd.concat([old, new], ignore_index=True), repeats, settled=len(votes.batches))
    if (frame["part"] < len(votes.batches)).all():
        raise NothingNewError("The project has all of these votes already.")

    used, batch = np.unique(frame["part"], return_inverse=True)
    question = replace(votes.question, classes=classes)
    if more.question.default_class:
        question = replace(question, default_class=classes[class_code[more.question.default_code]])
    more_known = more.known.on_items(item_code, len(joined.items)).on_classes(class_code)
    joined = replace(
        joined,
        roster=_with_newcomers(votes.roster, more.roster, sources),
        question=question,
        known=joined.known.followed_by(more_known),
        batches=tuple(batches[number] for number in used),
        item=frame["item"].to_numpy(np.int32),
        source=frame["source"].to_numpy(np.int32),
        label=frame["label"].to_numpy(np.int32),
        batch=batch.astype(np.int32),
        time=frame["time"].to_numpy().astype("datetime64[s]"),
        confidence=frame["confidence"].to_numpy(np.float32),
        score=frame["score"].to_numpy(np.float32),
    )
    if joined.question.ordered and len(classes) > len(votes.classes):
        joined = in_order(joined, _placed(votes.classes, classes, order))
    return with_info(joined, more.items.columns.set_axis(pd.Index(more.items.names, dtype="str")))


def _placed(old: Sequence[str], grades: Sequence[str], order: Sequence[str]) -> Sequence[str]:
    """All the grades, in an order that leaves the old ones as they are."""
    by_name = order_by_name(grades) or ()
    for each in (order, by_name, by_name[::-1]):
        if sorted(each) == sorted(grades) and (each is order or [g for g in each if g in old] == list(old)):
            return each
    raise NewGradeError(grades[len(old) :], old)


def unused_round(rounds: Sequence[str], name: str) -> str:
    return made_distinct([*rounds, tidy(name).replace(_WITHIN, " ") or str(len(rounds) + 1)])[-1]


def restarted_ids(votes: Votes, more: Votes) -> set[str]:
    """The ids that both have, for different content. Where most differ, so do those with none to compare."""
    register, units = _contents(votes, more)
    shared = [(name, content) for name, content in units if name in register.content_of]
    blind = {name for name, content in shared if not content or not register.content_of[name]}
    differing = {name for name, _ in register.restarted(units)}
    return differing | (blind if 2 * len(differing) > len(shared) - len(blind) else set())


def same_content(votes: Votes, more: Votes, minted: bool) -> dict[str, str]:
    """The project's name for each new item that it has under another id."""
    register, units = _contents(votes, more)
    known = set(votes.items.names)
    names = register.line_up(units, minted, "\0".__add__)
    return {old: new for (old, _), new in zip(units, names, strict=True) if new != old and new in known}


def _contents(votes: Votes, more: Votes) -> tuple[Register, list[Unit]]:
    """The project's items, and the batch's. Content is what both show of an item: its texts and pictures."""
    shown = [
        name
        for name in more.items.columns
        if name in votes.items.columns and _is_shown(name, more.items.columns[name])
    ]

    def units(each: Votes) -> list[Unit]:
        rows = each.items.columns[shown].fillna("").to_numpy()
        return list(
            zip(each.items.names, ("\n".join(map(plain_content, row)).strip() for row in rows), strict=True)
        )

    register = Register()
    for unit in units(votes):
        register.add(*unit)
    return register, units(more)


def _is_shown(name: str, values: pd.Series) -> bool:
    column, is_aside = Column.of(values.head(FIRST_VALUES)), name == "link" or asides([name])
    return name in ("text", "image") or (not is_aside and (column.reads_as_text or column.names_media))


def round_names(batches: Sequence[str]) -> list[str]:
    """The batches that came in one added file are one round."""
    rounds = list(dict.fromkeys(batch.partition(_WITHIN)[0] for batch in batches))
    return rounds if len(rounds) > 1 else list(batches)


def in_round(batches: Sequence[str], name: str) -> list[bool]:
    return [batch == name or batch.startswith(name + _WITHIN) for batch in batches]


def without_round(votes: Votes, name: str) -> Votes:
    """Its votes go, and so do the items and sources that have no others."""
    kept_batch = ~np.array(in_round(votes.batches, name))
    if not kept_batch.any():
        raise InputError("The only round can't be removed. Delete the project instead.")
    rest = votes.select(kept_batch[votes.batch])
    rest = rest.without_sources([votes.sources[code] for code in np.setdiff1d(votes.source, rest.source)])
    kept = ~np.isin(np.arange(len(votes.items)), np.setdiff1d(votes.item, rest.item))
    return replace(
        rest,
        items=votes.items.only(kept),
        known=votes.known.on_items(renumbered(kept), int(kept.sum())),
        batches=tuple(compress(votes.batches, kept_batch)),
        item=renumbered(kept)[rest.item],
        batch=renumbered(kept_batch)[rest.batch],
    )


def _joined(
    old: tuple[str, ...], new: tuple[str, ...], counted_as: Mapping[str, str]
) -> tuple[tuple[str, ...], Codes]:
    """All the names, and where each new one stands among them. "Spam" joins the project's "spam"."""
    renamed = [counted_as.get(name, name) for name in spelled_like(new, old)]
    names = tuple(dict.fromkeys((*old, *renamed)))
    return names, encode(renamed, names, "name")


def _frame(votes: Votes, item: Codes, source: Codes, label: Codes, batch: Codes) -> pd.DataFrame:
    given = {"time": votes.time, "confidence": votes.confidence, "score": votes.score}
    return pd.DataFrame({"item": item, "source": source, "label": label, "part": batch} | given)


def _with_newcomers(roster: Roster, more: Roster, everyone: Sequence[str]) -> Roster:
    """What the project says of a source holds over what the batch says."""
    joined = roster.with_new(Roster.named(everyone[len(roster) :]).members)
    prices = {each.name: each.price for each in (*more.members, *roster.members) if each.price is not None}
    return (
        joined.with_groups(more.groups | roster.groups)
        .with_kinds(more.kinds | roster.kinds)
        .with_prices(prices)
    )
