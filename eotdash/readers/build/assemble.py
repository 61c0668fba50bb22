"""Tables of votes joined into one Votes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.build.classes import Vocabulary, in_natural_order, merge_spellings, with_default_class
from eotdash.readers.build.repeats import cannot_be_ordered, drop_repeats
from eotdash.readers.build.times import no_times, read_times
from eotdash.readers.column import Column, count_distinct, joint
from eotdash.readers.options import AmbiguousError, Choice, ReadOptions
from eotdash.readers.part import SEVERAL_CHOICES, Part
from eotdash.votes import UNKNOWN, Votes

Arrays = dict[str, np.ndarray]
"""An entry for each vote, under the names that `repeats` gives."""


@dataclass(frozen=True)
class Assembled:
    votes: Votes
    left_out: Counter[str]
    notes: list[Message]
    doubts: list[Message]


def assemble(parts: Sequence[Part], vocabulary: Vocabulary, options: ReadOptions) -> Assembled:
    limits.check_votes(sum(part.values[value] for part in parts for value in vocabulary.class_of))
    named = Counter[str]()
    for part in parts:
        named.update(part.sources)
    limits.check_sources(len(named))
    columns = [name for part in parts if part.layout.sources for name in part.sources]
    source_of, notes = merge_spellings(named, columns, options.merge_spellings)
    sources, classes = _numbered(source_of[name] for name in named), _numbered(vocabulary.classes)
    source_code = {name: sources[source_of[name]] for name in named}
    class_code = {value: classes[name] for value, name in vocabulary.class_of.items()}

    each = [_votes(part, source_code, class_code) for part in parts]
    found = each[0] if len(parts) == 1 else {name: np.concatenate([e[name] for e in each]) for name in each[0]}
    ids = parts[0].ids if len(parts) == 1 else Column.stacked([part.ids for part in parts])
    items = tuple(filter(None, ids.texts))
    row = np.concatenate([e["row"] + start for e, start in zip(each, _starts(parts), strict=False)])
    blank = ids.texts.index("") if len(items) < len(ids.texts) else len(items)
    found["item"] = (codes := ids.codes[row]) - (codes > blank)
    batches = _batches(parts)
    found["batch"] = batches.codes[row]
    times, doubts = _times(parts, options.day_first)
    found["time"] = times[row]

    left_out = sum((part.screened[1] for part in parts), Counter[str]())
    left_out += {"several classes chosen": sum(part.values[SEVERAL_CHOICES] for part in parts)}  # type: ignore[arg-type]
    if extra := _repeat_votes(found, len(items), len(sources)):
        frame = pd.DataFrame(found | _about_repeats(parts, times, row))
        _ask_if_unordered(frame, parts, row, options)
        frame, repeats = drop_repeats(frame, options.repeats)
        found = {name: frame[name].to_numpy() for name in found}
        left_out, extra = left_out + Counter(repeats), _repeat_votes(found, len(items), len(sources))
    if not (total := len(found["item"])):
        why = [Message("Took {values} as no vote.", values=vocabulary.abstain)] if vocabulary.abstain else []
        said = [Message("There are no votes in it."), *why, *describe_left_out(left_out)]
        raise InputError(Message("{said}", said=said))

    # A rule that never fires stays, to line up with its column. A name with only rejected work goes.
    kept = np.bincount(found["source"], minlength=len(sources)) > 0
    kept[[source_code[name] for name in columns]] = True
    used = _earliest_first([batches.texts[code] for code in np.flatnonzero(np.bincount(found["batch"]))])
    place = _numbered(used)
    votes = Votes(
        items=items,
        sources=tuple(name for name, code in sources.items() if kept[code]),
        classes=vocabulary.classes,
        batches=tuple(used),
        item=found["item"].astype(np.int32),
        source=(np.cumsum(kept, dtype=np.int32) - 1)[found["source"]],
        label=found["label"],
        batch=np.array([place.get(name, UNKNOWN) for name in batches.texts], np.int32)[found["batch"]],
        time=found["time"].astype("datetime64[s]") if any(p.layout.time for p in parts) else no_times(total, "s"),
        gold=np.full(len(items), UNKNOWN, np.int32),
        anchor=np.full(len(items), UNKNOWN, np.int32),
        item_info=pd.DataFrame(index=range(len(items))),
    )
    if extra:
        notes.append(Message("{n:repeat vote}, by a source on an item it had voted on. They count as one.", n=extra))
    if extra > total / 2:
        doubts.append(Message("Most votes repeat a source's vote on the same item. Is the item column right{--item}?"))
    if total - extra == np.count_nonzero(np.bincount(votes.item)):
        kind = "No item has votes from two sources. Are the item column{--item} and the source column{--source} right?"
        doubts.append(Message(kind if len(votes.sources) > 1 else "All the votes are from one source, {name}.", name=votes.sources[0]))
    votes = with_default_class(votes, options.default_class) if options.default_class else votes
    return Assembled(votes, left_out, notes, doubts)


def describe_left_out(left_out: Mapping[str, int]) -> list[Message]:
    counts = ", ".join(f"{count:,} {why}" for why, count in left_out.items())
    return [Message("Answers left out: {counts:s}.", counts=counts)] if counts else []


def _numbered(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _starts(parts: Sequence[Part]) -> np.ndarray:
    return np.cumsum([0, *(part.layout.rows for part in parts)])


def _votes(part: Part, source_code: Mapping[str, int], class_code: Mapping[str, int]) -> Arrays:
    layout = part.layout
    labels = np.stack([layout.cells[c].look_up(lambda v: class_code.get(v, UNKNOWN)) for c in layout.vote_columns], 1)
    voted = (labels != UNKNOWN) & part.screened[0][:, None]
    row, column = np.divmod(np.flatnonzero(voted), voted.shape[1])
    if layout.sources:
        source = np.array([source_code[layout.called.get(name, name)] for name in layout.sources], np.int32)[column]
    else:
        source = part.voters.look_up(lambda name: source_code.get(name, UNKNOWN))[row]
    return {"row": row, "source": source, "label": labels[voted]}


def _repeat_votes(found: Arrays, items: int, sources: int) -> int:
    pairs = np.sort(found["item"].astype(np.int32 if items * sources < 2**31 else np.int64) * sources + found["source"])
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))


def _batches(parts: Sequence[Part]) -> Column:
    """Files are batches, unless each holds one source's work."""
    by_file = sum(part.files.distinct for part in parts) > 1 and any(
        len(part.layout.sources) > 1 or count_distinct(part.files.codes[rows], part.voters.codes[rows]) > part.files.distinct
        for part in parts
        for rows in [part.screened[0]]
    )
    distinct = iter(names.made_distinct([name for part in parts for name in part.files.texts]))
    columns = []
    for part in parts:
        files = part.files.recode(lambda _: next(distinct) if by_file else "1")
        if part.layout.batch:
            own = part.layout.cells[part.layout.batch]
            files = Column.picked(np.where(own.filled, own.codes, files.codes + len(own.texts)), own.texts + files.texts)
        columns.append(files)
    return columns[0] if len(columns) == 1 else Column.stacked(columns)


def _earliest_first(batches: list[str]) -> list[str]:
    """Names that differ only in a number or an ISO date say their order. Others keep the file's."""
    stems = {re.sub(r"\d{4}(-\d\d)+|\d+", "", name, count=1).casefold() for name in batches}
    return in_natural_order(batches) if len(stems) == 1 < len(batches) else batches


def _times(parts: Sequence[Part], day_first: bool | None) -> tuple[np.ndarray, list[Message]]:
    read = [
        read_times(layout.cells[layout.time], layout.time, layout.day_first if day_first is None else day_first)
        if (layout := part.layout).time
        else (no_times(layout.rows), None)
        for part in parts
    ]
    return np.concatenate([times for times, _ in read]), [doubt for _, doubt in read if doubt]


def _about_repeats(parts: Sequence[Part], times: np.ndarray, row: np.ndarray) -> Arrays:
    each, files = [], 0
    for part, start in zip(parts, _starts(parts), strict=False):
        layout, time = part.layout, times[start : start + part.layout.rows]
        if layout.record:
            record = np.where(layout.cells[layout.record].filled, layout.cells[layout.record].codes, -1)
        elif layout.sources:
            record = joint(*(column.codes for column in layout.cells.values()))
        else:
            # The same vote at the same second is one record. On the same day, it may be a second look.
            record = np.where(layout.revises | (time > time.astype("datetime64[D]")), 0, -1)
        flags = (np.full(layout.rows, flag) for flag in (layout.revises, bool(layout.time)))
        each.append((record, part.files.codes + files, *flags))
        files += part.files.distinct
    columns = (np.concatenate(column)[row] for column in zip(*each, strict=True))
    return dict(zip(("record", "part", "revises", "timed"), columns, strict=True))


def _ask_if_unordered(frame: pd.DataFrame, parts: Sequence[Part], row: np.ndarray, options: ReadOptions) -> None:
    if not (unordered := cannot_be_ordered(frame, options.repeats)):
        return
    cause = Message("In {n:case} a source changed its answer, and no time says which came last.", n=unordered)
    if options.day_first is None:
        timed = [frame.assign(time=_times(parts, order)[0][row]) for order in (True, False)]
        if not any(cannot_be_ordered(each, options.repeats) for each in timed):
            choices = [
                Choice({"day_first": True}, Message("01/02/2024 is the first of February.")),
                Choice({"day_first": False}, Message("01/02/2024 is the second of January.")),
            ]
            raise AmbiguousError(Message("{cause} Do the dates start with the day or the month?", cause=cause), choices)
    choices = [
        Choice({"repeats": "last"}, Message("The answer that stands lowest in the file replaces the others.")),
        Choice({"repeats": "all"}, Message("All of them count, and share the weight of one vote.")),
    ]
    raise AmbiguousError(Message("{cause} Which should count?", cause=cause), choices)
