"""What stands among the sources and is none: a majority, a mean, the true answer, or counts per class."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from eotdash.arrays import Counts, Floats
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import fold, is_number
from eotdash.readers.column import Cells, Column, height
from eotdash.readers.layout import STATUS, Layout

_ROWS = 500
_PROPERTIES = (
    "is",
    "has",
    "n",
    "num",
    "length",
    "level",
    "year",
    "group",
    "priority",
    "flag",
    "flagged",
    "page",
)


def screened(layout: Layout) -> Iterator[Layout]:
    """A wide layout less the columns that are no sources. Where one may be either, a layout for each."""
    cells, columns = layout.cells, list(layout.sources)
    name = {column: layout.called.get(column, column) for column in columns}
    golds = [column for column in columns if _is_gold(column, name, cells)]
    rest = [c for c in columns if c not in golds]
    # Two letters, such as MV, may be someone's initials.
    rest = [c for c in rest if len(name[c]) <= 2 or not names.says_only(name[c], names.DERIVED_WORDS)]
    rest = [c for c in rest if not _is_property(c, rest, cells)]
    if not rest:
        yield layout
        return
    unsure = [c for c in rest if names.key(name[c]) == "expert" and len(rest) > 2]
    # What is worked out from the sources stands at one end of them.
    for column in rest[::-1][:4] + rest[:-4][:1] if 2 < len(rest) <= 200 else ():
        before = rest[: rest.index(column)]
        others = [c for c in rest if c != column]
        is_hinted = names.mentions(name[column], names.DERIVED_WORDS[:16])
        for inputs in (others, before) if 2 < len(before) < len(others) else (others,):
            surprise = _surprise(cells, column, inputs, is_hinted) if len(inputs) > 1 else 0
            if surprise == np.inf:
                rest = others
                break
            if surprise >= _enough(name[column], [name[c] for c in inputs], column == rest[-1]):
                unsure.append(column)
    for dropped in ([], unsure) if unsure else ([],):
        kept = [column for column in rest if column not in dropped]
        gold = next(iter(golds + [c for c in dropped if names.key(name[c]) == "expert"]), None)
        left = [column for column in columns if column not in kept and column != gold]
        said = [Message("Took {name} as gold, not as a source{--sources}.", name=gold)] if gold else []
        if left:
            said.append(Message("Left out {names}, as no source's own votes{--sources}.", names=left))
        if kept:
            yield replace(layout, sources=tuple(kept), gold=gold, doubts=(*layout.doubts, *said))


def _is_gold(column: str, name: dict[str, str], cells: Cells) -> bool:
    """Beside a set of rules, "label" or "y" is the answer. Beside "label 2" it is one more source."""
    own, others = names.words(name[column]), [name[c] for c in name if c != column]
    if names.says_only(name[column], names.GOLD_WORDS) or set(own[:1] + own[-1:]) & set(names.GOLD_WORDS[:5]):
        return True
    if len(own) == 2 and own[0] in ("true", "correct", "expected", "actual"):
        return True
    if len(others) < 2:
        return False
    if names.key(name[column]) in ("label", "y", "target"):
        return not any(names.key(name[column]) in names.key(other)[:6] for other in others)
    if not names.says_only(name[column], ("expert", "reference")) or any(
        own[0] in names.words(o) for o in others
    ):
        return False
    return len(own) > 1 or own == ("reference",) or bool(cells[column].filled.mean() < 0.6)


def _is_property(column: str, columns: Sequence[str], cells: Cells) -> bool:
    """`is_test` or `n_words` shares 0 and 1 with the sources by chance. Rules may all have such names."""
    if not names.mentions(column, _PROPERTIES) or names.words(column)[0] not in _PROPERTIES:
        return False
    others = [c for c in columns if not names.mentions(c, _PROPERTIES)]
    is_coded = all(is_number(value) or value in ("true", "false") for value in cells[column].votes)
    is_team = names.mostly_mention(others, (*names.PERSON, *names.MODEL_WORDS, *names.LABEL))
    return is_coded and len(others) > 1 and is_team and bool(cells[column].filled.all())


def _enough(name: str, others: Sequence[str], is_last: bool) -> float:
    """A flawless source can equal the majority. One that is not named like its team is less likely to be one."""
    stems = Counter(names.words(other)[:1] for other in others)
    stem, times = stems.most_common(1)[0]
    if times == len(others):
        return 5.0 if names.words(name)[:1] == stem else 0.5
    return 1.0 if is_last else 3.0


def _surprise(cells: Cells, column: str, inputs: Sequence[str], is_hinted: bool) -> float:
    """0 unless the column is a function of the others. Then how often even a flawless source would not be."""
    rows = slice(None, None, max(1, height(cells) // _ROWS))
    values: dict[str, int] = {}
    coded = np.array([_coded(cells[c], rows, values) for c in (column, *inputs)])
    own, others = coded[0], coded[1:]
    if (own >= 0).sum() < 6 or len(values) > 200:
        return 0
    counts = np.stack([(others == code).sum(axis=0) for code in range(len(values))], axis=1)
    top, voters = counts.max(axis=1), counts.sum(axis=1)
    support = np.where(own >= 0, counts[np.arange(len(own)), own], 0)
    if is_hinted:  # Such as "tone_final": whoever settles disputes leaves the undisputed items alone.
        settled = (top == voters) & (voters > 1) & (own >= 0)
        if (support == top)[settled].sum() >= 0.95 * settled.sum():
            return np.inf
    if (others == own).all(axis=1).any() or (others == others[0]).all():  # A copy is a source.
        return 0
    if all(map(is_number, values)):
        numbers = np.array([*map(float, values), np.nan])
        if surprise := _is_arithmetic(numbers[own], numbers[others], top):
            return surprise
    is_tie = (counts == top[:, None]).sum(axis=1) > 1
    marks_tie = (own < 0) | (counts.sum(axis=0)[own] == 0)
    if len(inputs) < 3 or not ((support == top) | (is_tie & marks_tie)).all():
        return 0
    return _expected_errors(counts[~is_tie]) + int((is_tie & marks_tie & (voters > 0)).sum())


def _coded(column: Column, rows: slice, values: dict[str, int]) -> Counts:
    plain = [fold(column.picks.get(text, (text,))[0] if text[:1] != "[" else text) for text in column.texts]
    codes = [
        -1 if not text or text in names.NO_CLASS - {"-1"} else values.setdefault(text, len(values))
        for text in plain
    ]
    return np.array(codes)[column.codes[rows]]


def _is_arithmetic(own: Floats, others: Floats, top: Counts) -> float:
    with warnings.catch_warnings(action="ignore"):  # Of rows with no vote.
        mean, voters = np.nanmean(others, axis=0), np.isfinite(others).sum(axis=0)
        spread = np.nanmax(others, axis=0) - np.nanmin(others, axis=0)
        deviations = (
            spread_of(others, axis=0, ddof=n) for spread_of in (np.nanstd, np.nanvar) for n in (0, 1)
        )
        results = (
            mean,
            np.nansum(others, axis=0),
            voters,
            top,
            top / voters,
            spread,
            spread == 0,
            *deviations,
        )
    rows = np.isfinite(own) & (voters > 0)
    if (spread[rows] > 0).sum() < 3:
        return 0
    if any((abs(own - result)[rows] <= 0.051).all() for result in results):
        return np.inf
    # A rounded mean or a median is a class like any vote. It shows on a scale, where the others are far apart.
    centres = (mean, np.nanmedian(others[:, rows], axis=0))
    if (abs(own - mean)[rows] <= 0.5).all() or (own[rows] == centres[1]).all():
        return float(((spread > 1) & (top <= voters / 2))[rows].sum()) / 3
    return 0


def _expected_errors(counts: Counts) -> float:
    """How often the majority is wrong, if each source errs alike and as often as they dissent."""
    right = min(counts.max(axis=1).sum() / max(counts.sum(), 1), 0.999)
    odds = right / (1 - right) * max(np.count_nonzero(counts.any(axis=0)) - 1, 1)
    return float((1 - 1 / (max(odds, 1.0) ** (counts - counts.max(axis=1, keepdims=True))).sum(axis=1)).sum())


def counts_per_class(cells: Cells, columns: Sequence[str]) -> list[str]:
    """Sources rise and fall together. Counts and shares of classes make up for each other."""
    numeric = [c for c in columns if all(re.fullmatch(r"\d{1,9}(\.\d+)?", text) for text in cells[c].some)]
    runs = (numeric[start : len(numeric) - cut] for start, cut in ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2)))
    for run in (run for run in runs if 1 < len(run) <= 200 and height(cells) >= 4):
        table = _numbers(cells, run)
        totals, is_long = table.sum(axis=1), len(table) >= 10 and len(run) > 2
        is_steady = np.ptp(totals) < 0.02 or (
            is_long and totals.var() < min(len(table) / 100, 0.5) * table.var(axis=0).sum()
        )
        has_gaps = any(cells[c].distinct < len(cells[c].texts) and "0" in cells[c].votes for c in run)
        is_tally = table.max() > 1 or not np.isin(table, (0, 1)).all()
        if is_steady and is_tally and not has_gaps and (table == 0).mean() > 0.1 and totals.min() > 0:
            if any("0" in cells[c].votes for c in run) or all(len(cells[c].votes) > 2 for c in run):
                return run
    return []


def _numbers(cells: Cells, columns: Sequence[str]) -> Floats:
    return np.array([[float(t) if is_number(t) else 0 for t in cells[c].at(slice(_ROWS))] for c in columns]).T


def refusal_of_counts(cells: Cells, columns: Sequence[str]) -> Message:
    totals = _numbers(cells, columns).sum(axis=1)
    each = Message(": each row sums to {total:.3g}", total=totals[0]) if np.ptp(totals) < 0.02 else ""
    kind = (
        "The columns {names} hold counts per class{each:s}. The table names no sources, so bring the votes "
        "that were counted. If these columns are sources after all, choose them{--sources}."
    )
    return Message(kind, names=columns, each=each)


def without_derived_rows(layout: Layout) -> Layout:
    """In a table with a row per vote, "majority" or "gold" may stand in the source column."""
    if not layout.source or not layout.label or not 2 < layout.cells[layout.source].distinct < 1000:
        return layout
    cells, voters = layout.cells, layout.cells[layout.source]
    kinds = zip(names.NOT_SOURCES, (names.GOLD_WORDS[:5], names.DERIVED_WORDS[:9]), strict=True)
    why = {
        name: kind
        for kind, said in kinds
        for name in voters.texts
        if len(name) > 3 and names.says_only(name, said)
    }
    if not why or voters.distinct - len(why) < 2:
        return layout
    status = voters.recode(lambda name: why.get(name, ""))
    if STATUS in cells:
        status = Column.joined([cells[STATUS].only(~status.filled), status], "")
    cells, gold = cells | {STATUS: status}, layout.gold
    if gold is None and "gold" in why.values():
        cells[gold := "(gold)"] = cells[layout.label].only(status.look_up("gold".__eq__, bool))
    doubt = Message("Left out the rows of {names}, as no source's own votes{--keep}.", names=list(why))
    return replace(layout, cells=cells, gold=gold, doubts=(*layout.doubts, doubt))
