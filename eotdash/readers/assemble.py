"""Tables of votes joined into one Votes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.readers import limits, names
from eotdash.readers.cells import codes_of, is_filled, look_up, reads_as_text, recode
from eotdash.readers.classes import Vocabulary, in_natural_order, merge_spellings, with_default_class
from eotdash.readers.items import describe_items, with_info
from eotdash.readers.known import known_pairs, with_known
from eotdash.readers.options import ReadOptions
from eotdash.readers.parts import Part
from eotdash.readers.repeats import drop_repeats
from eotdash.readers.times import no_times, read_times
from eotdash.votes import UNKNOWN, Votes
from eotdash.wording import count, listed


@dataclass(frozen=True)
class Assembled:
    votes: Votes
    left_out: Counter[str]
    notes: list[str]
    doubts: list[str]


def assemble(parts: Sequence[Part], vocabulary: Vocabulary, options: ReadOptions) -> Assembled:
    limits.check_votes(sum(part.values[value] for part in parts for value in vocabulary.class_of))
    ids = _item_ids(parts)
    items = _numbered(chain.from_iterable(filter(None, column.unique().tolist()) for column in ids))
    named = Counter[str]()
    for part in parts:
        named.update(part.sources)
    limits.check_sources(len(named))
    columns = [name for part in parts for name in part.layout.sources]
    source_of, notes = merge_spellings(named, columns, options.merge_spellings)
    sources = _numbered(source_of[name] for name in named)
    source_code = {name: sources[source_of[name]] for name in named}
    classes = _numbered(vocabulary.classes)
    class_code = {value: classes[name] for value, name in vocabulary.class_of.items()}

    # Files are batches, unless each holds one source's work.
    by_file = any(len(part.sources) > 1 for part in parts)
    file_batches = names.made_distinct([part.name for part in parts]) if by_file and len(parts) > 1 else None
    batches: dict[str, int] = {}
    frames, doubts = [], []
    if len(parts) > 1 and len(sources) == 1:
        doubts.append(
            f"Every file has the one source {listed(list(sources))}. "
            "If each is another person's work, take no column as the source (--source '')."
        )
    for number, (part, column) in enumerate(zip(parts, ids, strict=True)):
        rows, doubt = _rows(part, file_batches[number] if file_batches else "1", batches, options)
        rows["item"] = look_up(column, lambda name: items.get(name, UNKNOWN))
        frames.append(_votes(part, rows, source_code, class_code).assign(part=np.int32(number)))
        doubts += filter(None, [doubt])
    frame, repeats = drop_repeats(pd.concat(frames, ignore_index=True), options.repeats)
    left_out = sum((part.screened[1] for part in parts), Counter[str]()) + Counter(repeats)
    if frame.empty:
        why = f" Took {listed(vocabulary.abstain)} as no vote." if vocabulary.abstain else ""
        raise InputError(f"There are no votes in it.{why} {describe_left_out(left_out)}".strip())

    # A rule that never fires stays, to line up with its column. A name with only rejected work goes.
    kept = np.bincount(frame["source"], minlength=len(sources)) > 0
    kept[[source_code[name] for name in columns]] = True
    batch = pd.Categorical.from_codes(frame["batch"], list(batches)).remove_unused_categories()
    batch = batch.reorder_categories(_earliest_first(list(batch.categories)))
    votes = Votes(
        items=tuple(items),
        sources=tuple(name for name, code in sources.items() if kept[code]),
        classes=vocabulary.classes,
        batches=tuple(batch.categories),
        item=frame["item"].to_numpy(np.int32),
        source=(np.cumsum(kept, dtype=np.int32) - 1)[frame["source"]],
        label=frame["label"].to_numpy(np.int32),
        batch=batch.codes.astype(np.int32),
        time=frame["time"].to_numpy().astype("datetime64[s]"),
        gold=np.full(len(items), UNKNOWN, np.int32),
        anchor=np.full(len(items), UNKNOWN, np.int32),
        item_info=pd.DataFrame(index=range(len(items))),
    )
    if options.default_class:
        votes = with_default_class(votes, options.default_class)
    votes, gold_doubts = _with_item_columns(votes, parts, ids, vocabulary)
    if extra := int(frame.duplicated(["item", "source"]).sum()):
        notes.append(
            f"{count(extra, 'repeat vote')}, by a source on an item it had voted on. They count as one."
        )
    if extra > len(frame) / 2:
        doubts.append(
            "Most votes repeat a source's vote on the same item. Is the item column right (--item)?"
        )
    return Assembled(votes, left_out, notes, doubts + gold_doubts)


def _earliest_first(batches: list[str]) -> list[str]:
    """Names that differ only in a number or an ISO date say their order. Others keep the file's."""
    stems = {re.sub(r"\d{4}(-\d\d)+|\d+", "", name, count=1).casefold() for name in batches}
    return in_natural_order(batches) if len(stems) == 1 else batches


def describe_left_out(left_out: Mapping[str, int]) -> str:
    counts = ", ".join(f"{count:,} {why}" for why, count in left_out.items())
    return f"Answers left out: {counts}." if counts else ""


def _numbered(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _item_ids(parts: Sequence[Part]) -> list[pd.Series]:
    """Row 0 of train.json is not row 0 of test.json. Row 0 of ann.csv is row 0 of bob.csv."""
    numbered = [part for part in parts if part.layout.numbered]
    sources = [name for part in numbered for name in part.sources]
    if len(set(sources)) == len(sources):
        if len({len(part.ids) for part in numbered if part.layout.item is None}) > 1:
            raise InputError(
                "The files have no item column and differ in length, so their rows can't be matched."
            )
        return [part.ids for part in parts]
    return [_prefixed(part.ids, part.name) if part.layout.numbered else part.ids for part in parts]


def _prefixed(ids: pd.Series, prefix: str) -> pd.Series:
    return recode(ids, lambda name: name and f"{prefix}/{name}")


def _rows(part: Part, name: str, batches: dict[str, int], options: ReadOptions) -> tuple[pd.DataFrame, str]:
    """What holds for all the votes in each row: `time`, `batch` and `record`. And a doubt about the times."""
    layout, cells = part.layout, part.layout.cells
    time, doubt = no_times(len(cells)), ""
    if layout.time:
        time, doubt = read_times(cells[layout.time], layout.time, options.day_first)
    if layout.batch:
        batch = look_up(cells[layout.batch], lambda value: batches.setdefault(value or name, len(batches)))
    else:
        batch = np.full(len(cells), batches.setdefault(name, len(batches)), np.int32)

    if layout.record:
        record = np.where(is_filled(cells[layout.record]), codes_of(cells[layout.record]), -1)
    elif layout.sources:
        record = pd.factorize(pd.util.hash_pandas_object(cells, index=False))[0]
    else:
        # The same vote at the same second is one record. On the same day, it may be a second look.
        record = np.where(layout.revises | (time > time.astype("datetime64[D]")), 0, -1)
    return pd.DataFrame({"time": time, "batch": batch, "record": record.astype(np.int32)}), doubt


def _votes(
    part: Part, rows: pd.DataFrame, source_code: Mapping[str, int], class_code: Mapping[str, int]
) -> pd.DataFrame:
    layout = part.layout
    voters = look_up(part.voters, lambda name: source_code.get(name, UNKNOWN))
    positions, sources, labels = [], [], []
    for column in layout.vote_columns:
        label = look_up(layout.cells[column], lambda value: class_code.get(value, UNKNOWN))
        voted = np.flatnonzero(part.screened[0] & (label != UNKNOWN))
        positions.append(voted)
        sources.append(
            np.full(len(voted), source_code[column], np.int32) if layout.sources else voters[voted]
        )
        labels.append(label[voted])
    position = np.concatenate(positions)
    order = np.argsort(position, kind="stable")
    return rows.iloc[position[order]].assign(
        source=np.concatenate(sources)[order], label=np.concatenate(labels)[order], revises=layout.revises
    )


def _with_item_columns(
    votes: Votes, parts: Sequence[Part], ids: Sequence[pd.Series], vocabulary: Vocabulary
) -> tuple[Votes, list[str]]:
    infos, gold = [], []
    for part, column in zip(parts, ids, strict=True):
        layout, cells = part.layout, part.layout.cells
        text = layout.text
        if text is None and layout.item and reads_as_text(cells[layout.item]):
            text = layout.item
        columns = {name: cells[source] for source, name in layout.info.items() if source != text}
        if layout.item and names.key(layout.item) in names.IMAGE + names.LINK:
            columns[layout.item] = cells[layout.item]
        infos.append(describe_items(column, columns, cells[text] if text else None))
        if layout.gold:
            gold.append(known_pairs(column, cells[layout.gold]))
    if infos := [info for info in infos if not info.empty]:
        votes = with_info(votes, pd.concat(infos).groupby(level=0).first() if len(infos) > 1 else infos[0])
    if not gold:
        return votes, []
    pairs = pd.concat(gold, ignore_index=True)
    try:
        return with_known(votes, pairs, "gold", vocabulary.number_names, vocabulary.abstain)
    except InputError:  # Such as a column "gold" that only says which tasks were tests.
        values = listed(pairs["label"].unique().tolist(), 3)
        return votes, [f"Left out the gold column: its values, such as {values}, are not the votes' classes."]
