"""One question's answers, from all its tables, made into Votes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.apply.part import Part
from eotdash.readers.assembly.classes import Vocabulary, in_natural_order, merge_spellings, with_default_class
from eotdash.readers.assembly.revisions import settled, times_of
from eotdash.readers.column import Column, determines
from eotdash.readers.confidence import read_confidence
from eotdash.readers.options import ReadOptions
from eotdash.readers.prices import mean_prices
from eotdash.readers.recipe import Role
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
    parts: Sequence[Part], vocabulary: Vocabulary, options: ReadOptions, scores: Mapping[str, float]
) -> Assembled:
    """`scores` has the number behind each value that is rounded to a grade."""
    limits.check_votes(sum(part.values[value] for part in parts for value in vocabulary.class_of))
    named = sum((part.sources for part in parts), Counter[str]())
    limits.check_sources(len(named))
    columns = [name for part in parts if part.layout.shape == "wide" for name in part.sources]
    source_of, notes = merge_spellings(named, columns, options.merge_spellings)
    sources, classes = _numbered(source_of[name] for name in named), _numbered(vocabulary.classes)

    ids, voters, answers = (column_of(parts, role) for role in (Role.ITEM, Role.SOURCE, Role.VOTE))
    label = answers.look_up(lambda value: classes.get(vocabulary.class_of.get(value, ""), UNKNOWN))
    row = np.flatnonzero((label != UNKNOWN) & np.concatenate([part.screened[0] for part in parts]))
    batches, is_item = _batches(parts), np.array(list(map(bool, ids.texts)))
    times, doubts = times_of(parts, options.day_first)
    sureness = column_of(parts, Role.CONFIDENCE)
    confidence, on_confidence = read_confidence(Column(sureness.codes[row], sureness.texts))
    found: Arrays = {
        "row": row,
        "item": renumbered(is_item)[ids.codes[row]],
        "source": voters.look_up(lambda name: sources.get(source_of.get(name, ""), UNKNOWN), rows=row),
        "label": label[row],
        "batch": batches.codes[row],
        "time": times[row],
        "confidence": confidence,
        "score": answers.look_up(lambda value: scores.get(value, np.nan), np.float32, row),
    }

    left_out = sum((part.screened[1] for part in parts), Counter[str]())
    left_out += {"several classes chosen": sum(part.values[names.SEVERAL_CHOICES] for part in parts)}
    if extra := _repeat_votes(found):
        frame, repeats = settled(pd.DataFrame(found), parts, times, options)
        found = {name: frame[name].to_numpy() for name in found}
        left_out, extra = left_out + Counter(repeats), _repeat_votes(found)
    if not len(found["item"]):
        why = [Message("Took {values} as no vote.", values=vocabulary.abstain)] if vocabulary.abstain else []
        said = [Message("There are no votes in it."), *why, *describe_left_out(left_out)]
        raise InputError(Message("{said}", said=said))
    prices, on_prices = dict[str, float](), list[Message]()
    if any(Role.PRICE in part.cells for part in parts):
        prices, on_prices = mean_prices(
            Column(found["source"], list(sources)), column_of(parts, Role.PRICE).take(found["row"])
        )

    # A rule that never fires stays, to line up with its column. A name with only rejected work goes.
    kept = np.bincount(found["source"], minlength=len(sources)) > 0
    kept[[sources[source_of[name]] for name in columns]] = True
    place = _numbered(
        _earliest_first([batches.texts[code] for code in np.flatnonzero(np.bincount(found["batch"]))])
    )
    roster = Roster.named(name for name, code in sources.items() if kept[code]).with_prices(prices)
    items, source = Items.named(list(filter(None, ids.texts))), renumbered(kept)[found["source"]]
    votes = replace(
        Votes.of(items, roster, Question(vocabulary.classes), found["item"], source, found["label"]),
        batches=tuple(place),
        batch=np.array([place.get(name, UNKNOWN) for name in batches.texts], np.int32)[found["batch"]],
        time=found["time"].astype("datetime64[s]"),
        confidence=found["confidence"],
        score=found["score"],
    )
    if extra:
        notes.append(
            Message("{n:repeat vote}, by a source on an item it had voted on. They count as one.", n=extra)
        )
    votes = with_default_class(votes, options.default_class) if options.default_class else votes
    return Assembled(votes, left_out, notes, doubts + on_confidence + on_prices + _on_overlap(votes, extra))


def column_of(parts: Sequence[Part], role: Role) -> Column:
    """The parts' rows, one after the other."""
    return Column.stacked([part.cells.get(role) or Column.constant("", len(part.row)) for part in parts])


def describe_left_out(left_out: Mapping[str, int]) -> list[Message]:
    """A reason may be a value of the user's, which is not shown as it stands."""
    plain = {why: re.sub(r"[^\w ]|_", " ", why).strip() if why != "-1" else "not judged" for why in left_out}
    counts = ", ".join(f"{count:,} {plain[why]}" for why, count in left_out.items())
    return [Message("Answers left out: {counts:s}.", counts=counts)] if counts else []


def _on_overlap(votes: Votes, repeats: int) -> list[Message]:
    kinds = []
    if repeats > len(votes) / 2:
        kinds.append("Most votes repeat a source's vote on the same item. Is the item column right{--item}?")
    if len(votes.sources) == 1:
        kinds.append("All the votes are from one source, {name}.")
    elif len(votes) - repeats == np.count_nonzero(np.bincount(votes.item)):
        kinds.append("No item has votes from two sources. Is the item column right{--item}?")
    return [Message(kind, name=votes.sources[0]) for kind in kinds]


def _numbered(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _repeat_votes(found: Arrays) -> int:
    pairs = np.sort(found["item"].astype(np.int64) * limits.MAX_SOURCES + found["source"])
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))


def _batches(parts: Sequence[Part]) -> Column:
    """Files are batches, unless each holds one source's work. A column of rounds holds over either."""
    by_file = sum(part.files.distinct for part in parts) > 1 and any(map(_has_a_team, parts))
    distinct = iter(names.made_distinct([name for part in parts for name in part.files.texts]))
    files = Column.stacked(
        [part.files.recode(lambda _: next(distinct) if by_file else "1") for part in parts]
    )
    has_rounds = any(Role.ROUND in part.cells for part in parts)
    return column_of(parts, Role.ROUND).otherwise(files) if has_rounds else files


def _has_a_team(part: Part) -> bool:
    rows = part.screened[0] & part.answers.filled
    return not determines(part.files.codes[rows], part.voters.codes[rows])


def _earliest_first(batches: list[str]) -> list[str]:
    """Names that differ only in a number or an ISO date say their order. Others keep the file's."""
    stems = {re.sub(r"\d{4}(-\d\d)+|\d+", "", name, count=1).casefold() for name in batches}
    return in_natural_order(batches) if len(stems) == 1 < len(batches) else batches
