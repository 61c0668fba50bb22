"""`Votes` as a record for JSON and arrays for an npz file, and back from every format that was released."""

from dataclasses import asdict, replace
from typing import get_args

import numpy as np
import pandas as pd

from eotdash.votes import UNKNOWN, Items, Known, Origin, Question, Roster, Source, SourceKind, Votes
from eotdash.votes.known import COLUMNS
from eotdash.votes.roster import USUAL_MARGIN
from eotdash.votes.votes import PER_VOTE
from eotdash.workspace.disk.files import Arrays, Record


def votes_to_parts(votes: Votes) -> tuple[Record, Arrays]:
    items, entries = votes.items, votes.known.entries
    via, via_names = pd.factorize(entries["via"])
    record = {
        "items": items.names,
        "item_ids": None if items.ids == items.names else items.ids,
        "item_removals": items.removals,
        "item_info": {
            name: column.astype("str").to_numpy(dtype=object, na_value=None).tolist()
            for name, column in items.columns.items()
        },
        "roster": [vars(source) for source in votes.roster.members],
        "margin": votes.roster.margin,
        "question": asdict(votes.question),
        "batches": votes.batches,
        "known_via": list(via_names),
    }
    arrays = {name: getattr(votes, name) for name in PER_VOTE}
    arrays |= {f"known_{name}": column.to_numpy() for name, column in entries.assign(via=via).items()}
    return record, arrays


def votes_from_parts(record: Record, arrays: Arrays) -> Votes:
    """Raises one of `files.DAMAGE` if they make no sense: the file may have come from someone else."""
    votes = _from_format_3(record, arrays) if "roster" in record else _from_formats_1_and_2(record, arrays)
    _check_codes(votes)
    _check_the_rest(votes)
    return votes


def _from_format_3(record: Record, arrays: Arrays) -> Votes:
    items = _items(record)
    entries = pd.DataFrame({name: arrays[f"known_{name}"] for name in COLUMNS})
    entries["via"] = pd.Index(record["known_via"], dtype="str")[entries["via"]]
    return Votes(
        items,
        Roster(tuple(Source(**_with_tuples(source)) for source in record["roster"]), record["margin"]),
        Question(**_with_tuples(record["question"])),
        Known(len(items), entries.astype(COLUMNS)),
        tuple(record["batches"]),
        **{name: arrays[name] for name in PER_VOTE},
    )


def _from_formats_1_and_2(record: Record, arrays: Arrays) -> Votes:
    """They kept every field side by side. Format 1 lacks those that are read with a default here."""
    question = Question(
        tuple(record["classes"]),
        ordered=record.get("ordered", False),
        rounded=record.get("rounded", False),
        default_class=record["default_class"],
        name=record.get("question", ""),
        option=tuple(record.get("option", ())),
    )
    items = _items(record)
    return replace(
        Votes.of(items, _old_roster(record), question, arrays["item"], arrays["source"], arrays["label"]),
        known=_old_known(record, arrays, items),
        batches=tuple(record["batches"]),
        batch=arrays["batch"],
        time=arrays["time"],
    )


def _old_roster(record: Record) -> Roster:
    """A source's id is the first name that it had, which is its id in the fits from before a rename."""
    former_names: dict[str, list[str]] = {name: [] for name in record["sources"]}
    for old, name in record.get("former", {}).items():
        former_names.get(name, []).append(old)
    sources = (
        Source(
            id=next(iter(former_names[name]), name),
            name=name,
            kind=record.get("kinds", {}).get(name),
            group=record.get("groups", {}).get(name),
            in_reference=name in record.get("reference", ()),
            former_names=tuple(former_names[name]),
        )
        for name in record["sources"]
    )
    return Roster((), record.get("margin", USUAL_MARGIN)).with_new(sources)


def _old_known(record: Record, arrays: Arrays, items: Items) -> Known:
    """They recorded which anchors were drawn or picked, and nothing of where the others came from."""
    gold, anchor = arrays["gold"], arrays["anchor"]
    if not gold.shape == anchor.shape == (len(items),):
        raise ValueError("The known labels don't match the items.")
    origin = np.full(len(items), Origin.FILE)
    origin[items.with_ids_among(record.get("picked", ()))] = Origin.PICKED
    origin[items.with_ids_among(record.get("sample", ()))] = Origin.DRAWN
    with_gold, anchored = np.flatnonzero(gold != UNKNOWN), np.flatnonzero(anchor != UNKNOWN)
    known = Known(len(items)).plus(with_gold, gold[with_gold], teaches=False)
    return known.plus(anchored, anchor[anchored], teaches=True, origin=origin[anchored])


def _items(record: Record) -> Items:
    names = tuple(record["items"])
    columns = pd.DataFrame(record["item_info"], index=range(len(names)), dtype="str")
    return Items(names, tuple(record.get("item_ids") or names), columns, int(record.get("item_removals", 0)))


def _with_tuples(record: Record) -> Record:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in record.items()}


def _check_codes(votes: Votes) -> None:
    """Every code points at a name."""
    entries = votes.known.entries
    for codes, names in (
        (votes.item, votes.items.names),
        (votes.item, votes.items.ids),
        (votes.source, votes.sources),
        (votes.source, votes.roster.ids),
        (votes.label, votes.classes),
        (votes.batch, votes.batches),
        (entries["item"].to_numpy(), votes.items.names),
        (entries["label"].to_numpy(), votes.classes),
    ):
        in_range = codes.dtype.kind == "i" and ((codes >= 0) & (codes < len(names))).all()
        if not in_range or set(map(type, names)) - {str}:
            raise ValueError("The codes don't match the names.")


def _check_the_rest(votes: Votes) -> None:
    entries, members = votes.known.entries, votes.roster.members
    texts = [text for source in members for text in (source.group or "", *source.former_names)]
    sound = (
        all(getattr(votes, name).shape == (len(votes),) for name in PER_VOTE),
        (votes.time.dtype.kind, votes.confidence.dtype.kind, votes.score.dtype.kind) == ("M", "f", "f"),
        len(votes.items.ids) == len(votes.items),
        votes.question.default_class in (None, *votes.classes),
        all(isinstance(text, str) for text in texts),
        all(source.kind in (None, *get_args(SourceKind)) for source in members),
        all(source.price is None or source.price >= 0 for source in members),
        0 <= votes.roster.margin < 1,
        entries["origin"].isin(list(Origin)).all(),
        (entries["chance"] > 0).all(),
    )
    if not all(sound):
        raise ValueError("What is said of the votes makes no sense.")
