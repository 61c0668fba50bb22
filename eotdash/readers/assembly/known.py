"""Labels that are known to be true, from a table into `Votes.known`. Gold only scores, and anchors teach."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names, scores
from eotdash.readers.assembly.classes import in_natural_order
from eotdash.readers.assembly.items import item_ids, new_among
from eotdash.readers.cells import as_number, fold, without_point
from eotdash.readers.column import Column, first_rows, joint
from eotdash.readers.table import Table
from eotdash.votes import Origin, Votes, encode

KnownKind = Literal["gold", "anchor"]
_ORIGINS = {"random": Origin.DRAWN, "aimed": Origin.DRAWN, "doubtful": Origin.PICKED}
"""By the column `sample` of a sheet from Check."""


class UnknownLabelsError(InputError):
    """Known labels name classes that the votes lack. `with_sides(merge=...)` takes a choice for each."""

    def __init__(self, values: Sequence[str], classes: Sequence[str]) -> None:
        nearest = {value: _nearest(value, classes) for value in values}
        hints = [
            Message("Nearest to {value} is {near}.", value=value, near=near)
            for value, near in nearest.items()
        ]
        said = (
            "No source voted for {values}, which the known labels have. {hints} Count each as one of the "
            "classes or as no label{--merge}, or declare all the classes{--classes}."
        )
        super().__init__(Message(said, values=values, hints=hints[:3]), nearest, tuple(classes))

    @property
    def nearest(self) -> dict[str, str]:
        """Each unknown value, and the class that is spelled most like it."""
        return self.args[1]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.args[2]

    def __str__(self) -> str:
        return str(self.message)


@dataclass(frozen=True)
class Spelling:
    """What the values among known labels stand for, beside the classes' own names."""

    number_names: Mapping[str, str] = field(default_factory=dict)
    abstain: Collection[str] = ()
    merge: Mapping[str, str] = field(default_factory=dict)
    """The user's word on a value: a class, "" or "?" for no label, or the value itself for a new class."""


def with_known_table(
    votes: Votes, table: Table, kind: KnownKind, spelling: Spelling
) -> tuple[Votes, list[Message]]:
    """The one place where a file of gold or anchors is applied. Rows with no label are skipped."""
    item, ids = item_ids(votes, table)
    label = label_column(table, item, kind)
    pairs = known_pairs(ids, table.cells[label])
    if is_sheet(table):
        pairs = pairs.join(_origins(table))
    elif item in votes.items.names and not item.isdecimal() and label in votes.classes:
        # In a short file with no header, the first row looks like one.
        pairs = pd.concat([pd.DataFrame({"item": [item], "label": [label]}), pairs])
    is_typed = kind == "anchor" or is_sheet(table)
    return with_known(votes, pairs, kind, spelling, via=table.file, asks=is_typed)


def with_known(
    votes: Votes, pairs: pd.DataFrame, kind: KnownKind, spelling: Spelling, via: str = "", asks: bool = False
) -> tuple[Votes, list[Message]]:
    """From the text columns `item` and `label`. With `asks`, a class that the votes lack is asked about."""
    values = pairs["label"].unique().tolist()
    class_of = _classes_of(values, votes, spelling)
    unknown = [value for value, name in class_of.items() if name not in votes.classes]
    unknown = [value for value in unknown if fold(value) not in map(fold, spelling.merge)]
    if asks and unknown and len(votes.classes) > 1:
        raise UnknownLabelsError(in_natural_order(unknown), votes.classes)
    notes = []
    if asks and (unsure := [value for value in values if value not in class_of]):
        said = "Took {values} as no label, on {n:item}."
        notes.append(Message(said, values=unsure, n=int(pairs["label"].isin(unsure).sum())))
    pairs = pairs.assign(label=pairs["label"].map(class_of)).dropna().drop_duplicates(["item", "label"])
    if len(torn := pairs.loc[pairs.duplicated("item"), "item"].unique()):
        said = "Left out the {kind:s} of {items}, which is given as two different classes."
        notes.append(Message(said, kind=kind, items=list(torn)))
        pairs = pairs.drop_duplicates("item", keep=False)
    votes, on_classes = _with_their_classes(votes, pairs["label"], kind)
    votes, on_items = _with_their_items(votes, pairs["item"], kind)
    pairs = pairs[pairs["item"].isin(votes.items.names) & pairs["label"].isin(votes.classes)]
    known = votes.known.plus(
        encode(pairs["item"], votes.items.names, "item"),
        encode(pairs["label"], votes.classes, "class"),
        teaches=kind == "anchor",
        origin=np.asarray(pairs.get("origin", Origin.FILE)),
        chance=np.asarray(pairs.get("chance", 1.0)),
        via=via,
    )
    return votes.with_known(known), notes + on_classes + on_items


def is_sheet(table: Table) -> bool:
    """Whether it is a sheet from Check, which says how each of its items was chosen."""
    sample = names.find(table.keys, ("sample",))
    return sample is not None and not _ORIGINS.keys().isdisjoint(map(fold, table.cells[sample].some))


def check_filled(table: Table) -> None:
    if is_sheet(table) and not table.cells[label_column(table, None, "sheet")].distinct:
        raise InputError("No label has been filled in. Write each item's class in the column label.")


def label_column(table: Table, item: str | None, kind: str) -> str:
    """On a sheet from Check it is `label`, whatever the columns that show the item are called."""
    rest = [column for column in table.cells if column != item]
    likely = (*names.GOLD, kind, *names.LABEL)
    usable = [column for column in rest if table.cells[column].votes and not names.is_id(column)]
    label = names.find(rest, ("label", *likely) if is_sheet(table) else likely)
    if label is None and len(usable) != 1:
        said = "The {kind:s} needs the columns item and label, not {columns}."
        raise InputError(Message(said, kind=kind, columns=list(table.cells)))
    return label or usable[0]


def known_pairs(ids: Column, labels: Column) -> pd.DataFrame:
    """Each `item` and `label` once, indexed by its row."""
    rows = first_rows(joint(ids.codes, labels.codes))
    rows = rows[labels.filled[rows] & ids.filled[rows]]
    return pd.DataFrame({"item": ids.at(rows), "label": labels.at(rows)}, rows, dtype="str")


def _origins(sheet: Table) -> pd.DataFrame:
    """Each row's `origin` and `chance`. An aimed item whose chance is lost can't stand for any others."""
    sample = sheet.cells[str(names.find(sheet.cells, ("sample",)))].recode(fold)
    origin = sample.look_up(lambda word: _ORIGINS.get(word, Origin.FILE))
    column = names.find(sheet.cells, ("chance",))
    chance = sheet.cells[column].look_up(as_number, float) if column else np.zeros(len(sample))
    is_aimed = sample.look_up("aimed".__eq__, bool)
    origin[is_aimed & ~(chance > 0)] = Origin.PICKED
    return pd.DataFrame({"origin": origin, "chance": np.where(is_aimed & (chance > 0), chance, 1.0)})


def _classes_of(values: Sequence[str], votes: Votes, spelling: Spelling) -> dict[str, str]:
    """The class of each value that is a label, whether the votes have that class or not."""
    merge = {fold(value): into for value, into in spelling.merge.items()}
    grade_of = scores.rounding_like(votes, values)
    spelled = {fold(name): name for name in votes.classes} | dict(spelling.number_names)
    if votes.classes == ("no", "yes"):  # As probabilities are read.
        spelled |= {"0": "no", "false": "no", "1": "yes", "true": "yes"}
    no_label = names.NO_LABEL | set(map(fold, spelling.abstain))
    class_of = {}
    for value in values:
        meant = merge.get(fold(value), grade_of.get(value, value))
        if meant in votes.classes and not spelling.number_names:
            class_of[value] = meant
        elif fold(meant) in spelled or fold(meant).replace("’", "'") not in no_label:
            class_of[value] = spelled.setdefault(fold(meant), without_point(meant))
    return class_of


def _nearest(value: str, classes: Sequence[str]) -> str:
    return max(classes, key=lambda name: difflib.SequenceMatcher(None, fold(value)[:200], fold(name)).ratio())


def _with_their_classes(votes: Votes, labels: pd.Series, kind: KnownKind) -> tuple[Votes, list[Message]]:
    """Gold brings no class along, which would change the fit. Votes of one class have no fit to change."""
    if not (new := in_natural_order(set(labels) - set(votes.classes))):
        return votes, []
    if kind == "anchor" or len(votes.classes) == 1:
        limits.check_classes(len(votes.classes) + len(new))
        said = "No source voted for {new}, which the known labels have. Added to the classes."
        return votes.with_classes((*votes.classes, *new)), [Message(said, new=new)]
    if labels.isin(new).all():
        said = (
            "The known labels have the classes {new}, but the votes have {old}. "
            "Use the same names in both, or name numbered classes in their order{--classes}."
        )
        raise InputError(Message(said, new=new, old=votes.classes))
    said = (
        "No source voted for {new}. Left out the known labels of {n:item} in that class, so scores are too "
        "high. To count them, declare all the classes{--classes}."
    )
    return votes, [Message(said, new=new, n=int(labels.isin(new).sum()))]


def _with_their_items(votes: Votes, items: pd.Series, kind: KnownKind) -> tuple[Votes, list[Message]]:
    if not (new := new_among(votes, items.tolist())):
        return votes, []
    if kind == "anchor":
        note = Message("Added {n:item} with a known label and no vote.", n=len(new))
        return votes.with_items([*votes.items.names, *new]), [note]
    said = (
        "Left out the known labels of {n:item} that the votes don't have. "
        "To score items with no vote, list all the items{--items}."
    )
    return votes, [Message(said, n=len(new))]
