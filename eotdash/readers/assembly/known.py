"""Classes that are known to be true: gold, and anchors, which also teach the labels."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names, scores
from eotdash.readers.assembly.classes import in_natural_order
from eotdash.readers.assembly.items import item_ids, new_among
from eotdash.readers.cells import fold, without_point
from eotdash.readers.column import Column, first_rows, joint
from eotdash.readers.part import SEVERAL_CHOICES
from eotdash.readers.table import Table
from eotdash.votes import Origin, Votes, encode

KnownKind = Literal["gold", "anchor"]


def with_known(
    votes: Votes,
    pairs: pd.DataFrame,
    kind: KnownKind,
    number_names: Mapping[str, str],
    abstain: Sequence[str] = (),
    via: str = "",
) -> tuple[Votes, list[Message]]:
    """Gold or anchors from the text columns `item` and `label`, and any `origin`."""
    if grade_of := scores.rounding_like(votes, pairs["label"].unique().tolist()):
        pairs = pairs.assign(label=pairs["label"].map(grade_of).fillna(pairs["label"]))
    spelled = {fold(name): name for name in votes.classes} | dict(number_names)
    unknown = {
        "",
        "-1",
        fold(SEVERAL_CHOICES),
        *names.ABSTENTIONS,
        *names.MAYBE_ABSTENTIONS,
        *map(fold, abstain),
    }
    class_of = {}
    for value in pairs["label"].unique():
        if value in votes.classes and not number_names:
            class_of[value] = value
        elif fold(value) in spelled or fold(value) not in unknown:
            class_of[value] = spelled.setdefault(fold(value), without_point(value))
    pairs = pairs.assign(label=pairs["label"].map(class_of)).dropna().drop_duplicates()
    pairs = pairs[pairs["item"] != ""]
    notes = []
    if len(torn := pairs.loc[pairs.duplicated("item"), "item"].unique()):
        said = "Left out the {kind:s} of {items}, which is given as two different classes."
        notes.append(Message(said, kind=kind, items=list(torn)))
        pairs = pairs.drop_duplicates("item", keep=False)
    votes, more = _making_room(votes, pairs, kind)
    pairs = pairs[pairs["item"].isin(votes.items.names) & pairs["label"].isin(votes.classes)]
    known = votes.known.plus(
        encode(pairs["item"], votes.items.names, "item"),
        encode(pairs["label"], votes.classes, "class"),
        teaches=kind == "anchor",
        origin=np.asarray(pairs.get("origin", Origin.FILE)),
        via=via,
    )
    return votes.with_known(known), notes + more


def _making_room(votes: Votes, pairs: pd.DataFrame, kind: KnownKind) -> tuple[Votes, list[Message]]:
    """Anchors bring their items and classes along. Gold doesn't: either would change the fit."""
    notes = []
    if new_classes := in_natural_order(set(pairs["label"]) - set(votes.classes)):
        unseen = pairs["label"].isin(new_classes)
        if len(votes.classes) > 1 and unseen.all():
            said = (
                "The {kind:s} has the classes {new}, but the votes have {old}. "
                "Use the same names in both, or name numbered classes in their order{--classes}."
            )
            raise InputError(Message(said, kind=kind, new=new_classes, old=votes.classes))
        # Votes of one class have no fit to change.
        if kind == "gold" and len(votes.classes) > 1:
            fate = (
                "Left out the gold of {n:item}, so scores are too high. "
                "To count it, declare all the classes{--classes}."
            )
        else:
            limits.check_classes(len(votes.classes) + len(new_classes))
            votes, fate = votes.with_classes((*votes.classes, *new_classes)), "Added to the classes."
        said = "No source voted for {new}, which the {kind:s} has. " + fate
        notes.append(Message(said, new=new_classes, kind=kind, n=int(unseen.sum())))
    if new_items := new_among(votes, pairs["item"].tolist()):
        if kind == "gold":
            said = (
                "Left out the gold of {n:item} that the votes don't have. "
                "To score items with no vote, list all the items{--items}."
            )
            notes.append(Message(said, n=len(new_items)))
        else:
            notes.append(Message("Added {n:item} with an anchor and no vote.", n=len(new_items)))
            votes = votes.with_items([*votes.items.names, *new_items])
    return votes, notes


def with_known_table(
    votes: Votes, table: Table, kind: KnownKind, number_names: Mapping[str, str], abstain: Sequence[str] = ()
) -> tuple[Votes, list[Message]]:
    """The one place where a file of gold or anchors is applied. Rows with no label are skipped."""
    item, ids = item_ids(votes, table)
    label = label_column(table, item, kind)
    pairs = known_pairs(ids, table.cells[label])
    # In a short file with no header, the first row looks like one.
    if item and not item.isdecimal() and item in votes.items.names and label in votes.classes:
        pairs = pd.concat([pd.DataFrame({"item": [item], "label": [label]}), pairs], ignore_index=True)
    if sample := names.find(table.cells, ("sample",)):
        how = known_pairs(ids, table.cells[sample])
        drawn = pairs["item"].isin(how["item"][how["label"].map(fold) == "random"])
        pairs["origin"] = np.where(drawn, Origin.DRAWN, Origin.FILE)
    return with_known(votes, pairs, kind, number_names, abstain, table.title)


def label_column(table: Table, item: str | None, kind: str) -> str:
    """On a check sheet it is `label`, whatever the columns that show the item are called."""
    rest = [column for column in table.cells if column != item]
    likely = (*(("label",) if names.find(rest, ("sample",)) else ()), *names.GOLD, kind, *names.LABEL)
    usable = [column for column in rest if table.cells[column].votes and not names.is_id(column)]
    if (label := names.find(rest, likely) or (usable[0] if len(usable) == 1 else None)) is None:
        said = "The {kind:s} needs the columns item and label, not {columns}."
        raise InputError(Message(said, kind=kind, columns=list(table.cells)))
    return label


def known_pairs(ids: Column, labels: Column) -> pd.DataFrame:
    rows = first_rows(joint(ids.codes, labels.codes))
    rows = rows[labels.filled[rows]]
    return pd.DataFrame({"item": ids.at(rows), "label": labels.at(rows)}, dtype="str")
