"""Tables of votes joined into one Votes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.assembly.classes import Vocabulary, in_natural_order, merge_spellings, with_default_class
from eotdash.readers.assembly.revisions import settled, times_of
from eotdash.readers.column import Column, determines
from eotdash.readers.confidence import read_confidence
from eotdash.readers.names import SEVERAL_CHOICES
from eotdash.readers.options import ReadOptions
from eotdash.readers.part import Part
from eotdash.readers.prices import mean_prices
from eotdash.votes import UNKNOWN, Items, Question, Roster, Votes
from eotdash.votes.codes import renumbered

Arrays = dict[str, np.ndarray]
"""An entry for each vote, under the names that `repeats` gives."""


@dataclass(frozen=True)
class Assembled:
    votes: Votes
    left_out: Counter[str]
    notes: list[Message]
    doubts: list[Message]


def assemble(
    parts: Sequence[Part],
    vocabulary: Vocabulary,
    options: ReadOptions,
    scores: Mapping[str, float] | None = None,
) -> Assembled:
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

    each = [_votes(part, source_code, class_code, scores or {}) for part in parts]
    for own, start in zip(each, np.cumsum([0, *(part.layout.rows for part in parts)]), strict=False):
        own["row"] += start
    found = {name: np.concatenate([own[name] for own in each]) for name in each[0]}
    ids, batches = Column.stacked([part.ids for part in parts]), _batches(parts)
    items, codes = tuple(filter(None, ids.texts)), ids.codes[found["row"]]
    times, doubts = times_of(parts, options.day_first)
    found["item"] = codes - (codes > ids.texts.index("")) if len(items) < len(ids.texts) else codes
    found |= {"batch": batches.codes[found["row"]], "time": times[found["row"]]}

    confidence, on_confidence = read_confidence(_column_of(parts, "confidence"))
    found["confidence"] = confidence[found["row"]]
    voters = Column(found["source"], list(sources))
    prices, on_prices = dict[str, float](), list[Message]()
    if any(part.layout.price for part in parts):
        prices, on_prices = mean_prices(voters, _column_of(parts, "price").take(found["row"]))
    doubts += on_confidence + on_prices

    left_out = sum((part.screened[1] for part in parts), Counter[str]())
    left_out += {"several classes chosen": sum(part.values[SEVERAL_CHOICES] for part in parts)}
    if extra := _repeat_votes(found):
        frame, repeats = settled(pd.DataFrame(found), parts, times, options)
        found = {name: frame[name].to_numpy() for name in found}
        left_out, extra = left_out + Counter(repeats), _repeat_votes(found)
    if not len(found["item"]):
        why = [Message("Took {values} as no vote.", values=vocabulary.abstain)] if vocabulary.abstain else []
        said = [Message("There are no votes in it."), *why, *describe_left_out(left_out)]
        raise InputError(Message("{said}", said=said))

    # A rule that never fires stays, to line up with its column. A name with only rejected work goes.
    kept = np.bincount(found["source"], minlength=len(sources)) > 0
    kept[[source_code[name] for name in columns]] = True
    used = _earliest_first([batches.texts[code] for code in np.flatnonzero(np.bincount(found["batch"]))])
    place = _numbered(used)
    votes = Votes.of(
        Items.named(items),
        Roster.named(name for name, code in sources.items() if kept[code]).with_prices(prices),
        Question(vocabulary.classes),
        item=found["item"],
        source=renumbered(kept)[found["source"]],
        label=found["label"],
    )
    votes = replace(
        votes,
        batches=tuple(used),
        batch=np.array([place.get(name, UNKNOWN) for name in batches.texts], np.int32)[found["batch"]],
        time=found["time"].astype("datetime64[s]"),
        confidence=found["confidence"],
        score=found["score"],
    )
    if extra:
        kind = "{n:repeat vote}, by a source on an item it had voted on. They count as one."
        notes.append(Message(kind, n=extra))
    votes = with_default_class(votes, options.default_class) if options.default_class else votes
    return Assembled(votes, left_out, notes, doubts + _on_overlap(votes, extra))


def _column_of(parts: Sequence[Part], role: str) -> Column:
    layouts = [part.layout for part in parts]
    return Column.stacked(
        [each.cells.get(getattr(each, role)) or Column.constant("", each.rows) for each in layouts]
    )


def _on_overlap(votes: Votes, repeats: int) -> list[Message]:
    kinds = []
    if repeats > len(votes) / 2:
        kinds.append("Most votes repeat a source's vote on the same item. Is the item column right{--item}?")
    if len(votes.sources) == 1:
        kinds.append("All the votes are from one source, {name}.")
    elif len(votes) - repeats == np.count_nonzero(np.bincount(votes.item)):
        kinds.append("No item has votes from two sources. Is the item column right{--item}?")
    return [Message(kind, name=votes.sources[0]) for kind in kinds]


def describe_left_out(left_out: Mapping[str, int]) -> list[Message]:
    counts = ", ".join(f"{count:,} {why}" for why, count in left_out.items())
    return [Message("Answers left out: {counts:s}.", counts=counts)] if counts else []


def _numbered(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _votes(
    part: Part, source_code: Mapping[str, int], class_code: Mapping[str, int], scores: Mapping[str, float]
) -> Arrays:
    layout = part.layout
    labels = np.stack(
        [layout.cells[c].look_up(lambda v: class_code.get(v, UNKNOWN)) for c in layout.vote_columns], 1
    )
    voted = (labels != UNKNOWN) & part.screened[0][:, None]
    row, column = np.divmod(np.flatnonzero(voted), voted.shape[1])
    if layout.sources:
        codes = [source_code[layout.called.get(name, name)] for name in layout.sources]
        source = np.array(codes, np.int32)[column]
    else:
        source = part.voters.look_up(lambda name: source_code.get(name, UNKNOWN))[row]
    score = np.full(len(row), np.nan, np.float32)
    if scores:
        each = [
            layout.cells[c].look_up(lambda v: scores.get(v, np.nan), np.float32) for c in layout.vote_columns
        ]
        score = np.stack(each, 1)[voted]
    return {"row": row, "source": source, "label": labels[voted], "score": score}


def _repeat_votes(found: Arrays) -> int:
    pairs = np.sort(found["item"].astype(np.int64) * limits.MAX_SOURCES + found["source"])
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))


def _batches(parts: Sequence[Part]) -> Column:
    """Files are batches, unless each holds one source's work."""
    by_file = sum(part.files.distinct for part in parts) > 1 and any(map(_has_a_team, parts))
    distinct = iter(names.made_distinct([name for part in parts for name in part.files.texts]))
    columns = []
    for part in parts:
        files = part.files.recode(lambda _: next(distinct) if by_file else "1")
        if part.layout.by_file and part.people is not part.files:
            files = part.files.recode(lambda name: names.without_round(name)[1] or "1")
        if part.layout.batch:
            own = part.layout.cells[part.layout.batch]
            files = Column.picked(
                np.where(own.filled, own.codes, files.codes + len(own.texts)), own.texts + files.texts
            )
        columns.append(files)
    return Column.stacked(columns)


def _has_a_team(part: Part) -> bool:
    rows = part.screened[0]
    return len(part.layout.sources) > 1 or not determines(part.files.codes[rows], part.voters.codes[rows])


def _earliest_first(batches: list[str]) -> list[str]:
    """Names that differ only in a number or an ISO date say their order. Others keep the file's."""
    stems = {re.sub(r"\d{4}(-\d\d)+|\d+", "", name, count=1).casefold() for name in batches}
    return in_natural_order(batches) if len(stems) == 1 < len(batches) else batches
