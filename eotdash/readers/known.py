"""Classes that are known to be true: gold, which only scores, and anchors, which the fit is told."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from eotdash.errors import InputError
from eotdash.readers import limits, names
from eotdash.readers.cells import (
    fold,
    is_filled,
    without_point,
)
from eotdash.readers.classes import in_natural_order
from eotdash.readers.items import item_ids, new_among, with_items
from eotdash.readers.layout import SEVERAL_CHOICES, could_be_votes
from eotdash.readers.table import Table
from eotdash.votes import Votes
from eotdash.wording import count, listed

Known = Literal["gold", "anchor"]


def with_known(
    votes: Votes,
    pairs: pd.DataFrame,
    kind: Known,
    number_names: Mapping[str, str],
    abstain: Sequence[str] = (),
) -> tuple[Votes, list[str]]:
    """Gold or anchors from the text columns `item` and `label`."""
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
        notes.append(f"Left out the {kind} of {listed(list(torn))}, which is given as two different classes.")
        pairs = pairs.drop_duplicates("item", keep=False)
    votes, more = _making_room(votes, pairs, kind)
    pairs = pairs[pairs["item"].isin(votes.items) & pairs["label"].isin(votes.classes)]
    known = dict(zip(pairs["item"].tolist(), pairs["label"].tolist(), strict=True))
    return votes.with_gold(known) if kind == "gold" else votes.with_anchors(known), notes + more


def _making_room(votes: Votes, pairs: pd.DataFrame, kind: Known) -> tuple[Votes, list[str]]:
    """Anchors bring their items and classes along. Gold doesn't: either would change the fit."""
    notes = []
    if new_classes := in_natural_order(set(pairs["label"]) - set(votes.classes)):
        unseen = pairs["label"].isin(new_classes)
        if len(votes.classes) > 1 and unseen.all():
            raise InputError(
                f"The {kind} has the classes {listed(new_classes)}, "
                f"but the votes have {listed(votes.classes)}. "
                "Use the same names in both, or name numbered classes in their order (--classes)."
            )
        # Votes of one class have no fit to change.
        if kind == "gold" and len(votes.classes) > 1:
            fate = (
                f"Left out the gold of {count(unseen.sum(), 'item')}, so scores are too high. "
                "To count it, declare all the classes (--classes)."
            )
        else:
            limits.check_classes(len(votes.classes) + len(new_classes))
            votes, fate = replace(votes, classes=(*votes.classes, *new_classes)), "Added to the classes."
        notes.append(f"No source voted for {listed(new_classes)}, which the {kind} has. {fate}")
    if new_items := new_among(votes, pairs["item"].tolist()):
        if kind == "gold":
            notes.append(
                f"Left out the gold of {count(len(new_items), 'item')} that the votes don't have. "
                "To score items with no vote, list all the items (--items)."
            )
        else:
            notes.append(f"Added {count(len(new_items), 'item')} with an anchor and no vote.")
            votes = with_items(votes, [*votes.items, *new_items])
    return votes, notes


def with_known_table(
    votes: Votes, table: Table, kind: Known, number_names: Mapping[str, str], abstain: Sequence[str] = ()
) -> tuple[Votes, list[str]]:
    cells = table.cells
    item, ids = item_ids(votes, table)
    rest = [column for column in cells.columns if column != item]
    usable = [column for column in rest if could_be_votes(cells[column])]
    label = names.find(rest, (*names.GOLD, kind, *names.LABEL)) or (usable[0] if len(usable) == 1 else None)
    if label is None:
        raise InputError(f"The {kind} needs the columns item and label, not {listed(list(cells.columns))}.")
    pairs = known_pairs(ids, cells[label])
    # In a short file with no header, the first row looks like one.
    if item and not item.isdecimal() and item in votes.items and label in votes.classes:
        pairs = pd.concat([pd.DataFrame({"item": [item], "label": [label]}), pairs], ignore_index=True)
    votes, notes = with_known(votes, pairs, kind, number_names, abstain)
    if kind == "anchor" and (sample := names.find(rest, ("sample",))):
        drawn = set(ids[cells[sample].map(fold) == "random"].astype("str")).intersection(pairs["item"])
        votes = replace(votes, sample=tuple(sorted({*votes.sample, *drawn})))
    return votes, notes


def known_pairs(ids: pd.Series, labels: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"item": ids, "label": labels})[is_filled(labels)].drop_duplicates().astype("str")
