"""Which values are classes, which are spellings of one class, and which are no vote."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from natsort import natsorted

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.cells import fold, is_number, is_prose, tidy, without_point
from eotdash.readers.options import ReadOptions
from eotdash.readers.thresholds import ENOUGH, STRAY_SHARE, STRAY_VOTES
from eotdash.votes import Votes

_ACCOUNTANTS_NEGATIVE = re.compile(r"\(\d+(\.\d+)?\)|\d+(\.\d+)?-", re.ASCII)


@dataclass(frozen=True)
class Vocabulary:
    classes: tuple[str, ...]
    class_of: Mapping[str, str]
    """For each value that is a vote."""
    abstain: tuple[str, ...]
    number_names: Mapping[str, str]
    """The class of "0", "1", ..., where the votes are coded."""
    notes: tuple[Message, ...]
    doubts: tuple[Message, ...]


def find_vocabulary(
    found: Counter[str],
    options: ReadOptions,
    *,
    file_order: Sequence[str],
    number_names: Mapping[str, str],
    items: int,
    from_menu: bool,
    cells: int | None,
) -> Vocabulary:
    """`cells` is the size of the matrix that holds the votes, if one does."""
    merged_into = {fold(value): tidy(into) for value, into in options.merge.items()}
    negatives = _accountants_negatives(found) if options.merge_spellings and not from_menu else {}
    negatives = {value: number for value, number in negatives.items() if fold(value) not in merged_into}
    renamed = {value: merged_into.get(fold(value)) or negatives.get(value, value) for value in found}
    counts = Counter[str]()
    for value, count in found.items():
        counts[renamed[value]] += count

    declared = [tidy(name) for name in options.classes or ()]
    if "" in declared or len(set(declared)) < len(declared):
        kind = "The classes must be different from each other and not empty: {names}."
        raise InputError(Message(kind, names=declared))
    if not declared and is_prose(counts, items):
        kind = (
            "The votes look like free text or measurements, not classes: {values:2}. "
            "Choose another column{--label}, or declare the classes{--classes}."
        )
        raise InputError(Message(kind, values=list(counts)))
    doubts: list[Message] = []
    if options.abstain is not None:
        marks = {fold(mark) for mark in options.abstain}
    else:
        marks, doubts = (set(), []) if from_menu else _guess_abstentions(counts, cells)
        marks -= {fold(name) for name in (*declared, *file_order)}
    if negatives:
        kind = (
            "Took {values} as {numbers}, as spreadsheets write negative numbers. "
            "If they mean something else, keep the spellings{--keep-spellings}."
        )
        doubts.append(Message(kind, values=list(negatives), numbers=list(negatives.values())))
    votes = Counter({value: n for value, n in counts.items() if fold(value) not in marks})

    numbers = {str(number): name for number, name in enumerate(declared)}
    is_coded = not {fold(value) for value in votes} & {fold(name) for name in declared}
    if declared and is_coded and all(fold(value) in numbers for value in votes):
        number_names = numbers
    order = declared or list(number_names.values() or file_order)
    class_of, merged = merge_spellings(votes, order, options.merge_spellings)
    class_of = {value: number_names.get(fold(value), name) for value, name in class_of.items()}

    extra = in_natural_order(set(class_of.values()) - set(order))
    if declared and extra:
        kind = (
            "Some votes are for {extra}, not one of the classes {declared:12}. "
            "Add them to the classes{--classes}, or take them as no vote{--abstain}."
        )
        raise InputError(Message(kind, extra=extra, declared=declared))
    classes = tuple(dict.fromkeys((*order, *extra)))
    limits.check_classes(len(classes))
    if not from_menu:
        doubts += _strays(votes, class_of, order)
    class_of = {value: class_of[into] for value, into in renamed.items() if into in class_of}
    abstain = tuple(in_natural_order(found.keys() - class_of.keys()))
    notes = [Message("Took {values:8} as no vote.", values=abstain)] if abstain else []
    if number_names:
        notes.append(
            Message("Took the votes 0, 1, … as the classes {names}.", names=list(number_names.values()))
        )
    return Vocabulary(
        classes, class_of, abstain, number_names, (*notes, *merged), () if declared else tuple(doubts)
    )


def _accountants_negatives(values: Collection[str]) -> dict[str, str]:
    """(1) and 1- are -1 among bare numbers with no sign. Options numbered (1), (2), (3) are left alone."""
    negatives = {v: f"-{v.strip('()-')}" for v in values if _ACCOUNTANTS_NEGATIVE.fullmatch(v)}
    rest = {fold(v) for v in values if v not in negatives} - names.ABSTENTIONS - names.MAYBE_ABSTENTIONS
    return negatives if rest and all(is_number(v) and not v.startswith("-") for v in rest) else {}


def _strays(votes: Counter[str], class_of: Mapping[str, str], known: Sequence[str]) -> list[Message]:
    """One or two votes for a class of their own, among dozens for each of the others, are likely typos."""
    totals = Counter[str]()
    for value, count in votes.items():
        totals[class_of[value]] += count
    rare = [name for name, count in totals.items() if count <= STRAY_VOTES and name not in known]
    if (
        any(STRAY_VOTES < count <= ENOUGH for count in totals.values())
        or len(rare) > STRAY_SHARE * votes.total()
    ):
        rare = [name for name in _words_among_numbers(totals) if name not in known]
    kind = "Hardly any votes are for {names}. Is that a typo? "
    kind += "If so, count it as another class{--merge} or as no vote{--abstain}."
    return [Message(kind, names=rare)] if rare else []


def _words_among_numbers(counts: Counter[str]) -> list[str]:
    words = [value for value in counts if not is_number(fold(value))]
    times = sum(counts[word] for word in words)
    return (
        words
        if times <= max(STRAY_VOTES, STRAY_SHARE * counts.total()) and times < counts.total() / ENOUGH
        else []
    )


def _guess_abstentions(counts: Counter[str], cells: int | None) -> tuple[set[str], list[Message]]:
    values = {fold(value) for value in counts}
    marks = values & names.ABSTENTIONS
    if any(value.startswith("+") and not value.strip("+/-") for value in values):  # A scale of -, 0 and +.
        marks -= {"-", "--", "–"}
    unsure = values & names.MAYBE_ABSTENTIONS
    # One stray word, or one gap, must not change what all the other cells mean.
    others = Counter({value: n for value, n in counts.items() if fold(value) not in marks | unsure})
    rest = values - marks - unsure - {"-1", *map(fold, _words_among_numbers(others))}
    is_full_matrix = cells is not None and cells - others.total() <= round(STRAY_SHARE * cells)
    doubts = []
    if rest and all(is_number(value) or value in ("true", "false") for value in rest):
        marks |= unsure
    elif spelled := [value for value in counts if fold(value) in unsure]:
        doubts.append(
            Message("Took {values} as a class. If it means no vote, say so{--abstain}.", values=spelled)
        )

    if "-1" in values and not any(is_number(value) and float(value) < 0 for value in rest):
        # Snorkel fills a matrix's gaps with -1. Where gaps stay empty, -1, 0, 1 is likely a scale.
        could_be_scale = rest <= {"0", "1"} and "1" in rest
        if not could_be_scale or is_full_matrix:
            marks.add("-1")
            if could_be_scale:
                kind = "Took {value} as no vote, as Snorkel does. If it is a class, say so{--abstain}."
                doubts.append(Message(kind, value="-1"))
        else:
            kind = "Took {value} as a class. If {value} or {zero} means no vote, say so{--abstain}."
            doubts.append(Message(kind, value="-1", zero="0"))
    return marks, doubts


def merge_spellings(
    counts: Counter[str], preferred: Sequence[str], merge: bool
) -> tuple[dict[str, str], list[Message]]:
    """Each value's name, the preferred or else the commonest of its spellings, and notes that say so."""
    key = fold if merge else without_point
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for value in sorted(counts, key=lambda value: (-counts[value], value)):
        groups[key(value)].append(value)
    wanted, exact = {key(name): name for name in reversed(preferred)}, set(preferred)
    name_of: dict[str, str] = {}
    merged = []
    for folded, spellings in groups.items():
        name = wanted.get(folded) or without_point(spellings[0])
        if spellings == [name]:
            name_of[name] = name
            continue
        name_of |= {value: value if value in exact else name for value in spellings}
        if others := [
            value for value in spellings if name_of[value] != without_point(value) and value not in exact
        ]:
            merged.append(Message("{others} into {name}.", others=others, name=name))
    more = [Message("And {n} more.", n=len(merged) - ENOUGH)] if len(merged) > ENOUGH else []
    return name_of, [Message("Merged spellings: {merged}", merged=merged[:ENOUGH] + more)] if merged else []


def in_natural_order(values: Collection[str]) -> list[str]:
    """Numbers by value, then words, with "topic 2" before "topic 10"."""
    numbers = sorted(filter(is_number, values), key=lambda value: (float(value), value))
    # natsort fails on a run of more digits than Python will read as an integer.
    return numbers + natsorted(sorted(set(values) - set(numbers)), key=lambda word: word.casefold()[:1000])


def with_default_class(votes: Votes, name: str) -> Votes:
    """Where the votes have one class only, the default may be a second."""
    name = tidy(name)
    match = name if name in votes.classes else next((c for c in votes.classes if fold(c) == fold(name)), None)
    if match is None and (not name or len(votes.classes) > 1):
        kind = "The default class {name} is not one of the classes {classes:12}."
        raise InputError(Message(kind, name=name, classes=votes.classes))
    classes = votes.classes if match else (*votes.classes, name)
    return votes.with_question(replace(votes.question, classes=classes, default_class=match or name))
