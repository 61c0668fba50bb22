"""What stands among the sources and is none: a majority, a mean or the true answer."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from eotdash.arrays import Counts, Floats
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import fold, is_number
from eotdash.readers.column import Cells, Column, determines, height
from eotdash.readers.layout import STATUS, Layout

_ROWS = 500
_CERTAIN = np.inf


def screened(layout: Layout) -> Iterator[Layout]:
    """A wide layout less the columns that are no sources. Where one may be either, a layout for each."""
    cells, name = layout.cells, {column: layout.called.get(column, column) for column in layout.sources}
    golds = [column for column in name if _is_gold(column, name, cells)]
    rest = [c for c in name if c not in golds and not _is_named_derived(c, name, cells)]
    if not rest:
        yield layout
        return
    experts = [c for c in rest if names.key(name[c]) == "expert" and len(rest) > 2]
    unsure = list(experts)
    # What is worked out from the sources stands at one end of them.
    for column in rest[::-1][:4] + rest[:-4][:1] if 2 < len(rest) <= 200 else ():
        before, others = rest[: rest.index(column)], [c for c in rest if c != column]
        for inputs in (others, before) if 2 < len(before) < len(others) else (others,):
            surprise = _surprise(cells, column, inputs, names.mentions(name[column], names.SETTLED_WORDS))
            if surprise == _CERTAIN:
                rest = others
                break
            if surprise >= _enough(name[column], [name[c] for c in inputs], column == rest[-1]):
                unsure.append(column)
    yield _with_sources(layout, rest, golds)
    if unsure and (fewer := [column for column in rest if column not in unsure]):
        yield _with_sources(layout, fewer, golds + experts)


def _with_sources(layout: Layout, kept: list[str], golds: list[str]) -> Layout:
    said = [Message("Took {name} as gold, not as a source{--sources}.", name=gold) for gold in golds[:1]]
    if left := sorted(set(layout.sources) - {*kept, *golds[:1]}):
        said.append(Message("Left out {names}, as no source's own votes{--sources}.", names=left))
    return replace(layout, sources=tuple(kept), gold=next(iter(golds), None), doubts=(*layout.doubts, *said))


def _is_gold(column: str, name: Mapping[str, str], cells: Cells) -> bool:
    own = names.words(name[column])
    if not own or own[0] in ("lf", "rule", "keyword", "contains"):
        return False
    if names.says_only(name[column], names.GOLD_WORDS) or {own[0], own[-1]} & set(names.SURE_GOLD_WORDS):
        return True
    if len(own) == 2 and own[0] in ("true", "correct", "expected", "actual"):
        return True
    is_answer = own in (("label",), ("y",), ("target",))
    if len(name) < 3 or not (is_answer or names.says_only(name[column], ("expert", "reference"))):
        return False
    kin = [names.words(other) for c, other in name.items() if c != column and own[0] in names.words(other)]
    if is_answer:  # Beside a set of rules, "label" is the answer. Beside "label 2" it is one more source.
        return (*own, "2") not in kin or (f"{name[column]}.1" not in cells and (*own, "1") in kin)
    return not kin and (own != ("expert",) or bool(cells[column].filled.mean() < 0.6))


def _is_named_derived(column: str, name: Mapping[str, str], cells: Cells) -> bool:
    if len(name[column]) > 2 and names.says_only(name[column], names.DERIVED_WORDS):  # MV may be initials.
        return True
    # `is_test` shares 0 and 1 with a team of people by chance. Rules may all have such names.
    if "".join(names.words(column)[:1]) not in names.PROPERTY_WORDS or not cells[column].filled.all():
        return False
    others = [other for other in list(name)[:50] if not names.mentions(other, names.PROPERTY_WORDS)]
    is_coded = all(is_number(value) or value in ("true", "false") for value in cells[column].votes)
    is_team = names.mostly_mention(others, (*names.PERSON, *names.MODEL_WORDS, *names.LABEL))
    return is_coded and is_team and len(others) > 1


def _enough(name: str, others: Sequence[str], is_last: bool) -> float:
    """A flawless source can equal the majority. One that is not named like its team less likely is one."""
    stems = {names.words(other)[:1] for other in others}
    if len(stems) == 1:
        return 5.0 if names.words(name)[:1] in stems else 0.5
    return 1.0 if is_last else 3.0


def _surprise(cells: Cells, column: str, inputs: Sequence[str], is_hinted: bool) -> float:
    """0 unless the column is a function of the others. Then how often even a flawless source would not be."""
    rows, values = slice(None, None, max(1, height(cells) // _ROWS)), dict[str, int]()
    coded = np.array([_coded(cells[c], rows, values) for c in (column, *inputs)])
    own, others, voted = coded[0], coded[1:], coded[0] >= 0
    if len(inputs) < 2 or voted.sum() < 6 or len(values) > 200:
        return 0
    counts = np.stack([(others == code).sum(axis=0) for code in range(len(values))], axis=1)
    top, voters = counts.max(axis=1), counts.sum(axis=1)
    follows = voted & (counts[np.arange(len(own)), own] == top)
    undisputed = (top == voters) & (voters > 1)
    # Whoever settles disputes leaves the undisputed items alone.
    if is_hinted and follows[undisputed].sum() >= 0.95 * voted[undisputed].sum():
        return _CERTAIN
    if (others == own).all(axis=1).any() or (others == others[0]).all():  # A copy is a source.
        return 0
    flags = own[voted & (voters > 1)], undisputed[voted & (voters > 1)].astype(int)
    is_telling = np.bincount(flags[1], minlength=2).min() >= 4 and len(flags[1]) >= 16
    if is_telling and determines(*flags) and determines(*flags[::-1]):  # It says whether they agree.
        return _CERTAIN
    if all(map(is_number, values)):
        numbers = np.array([*map(float, values), np.nan])
        if surprise := _arithmetic(numbers[own], numbers[others], top):
            return surprise
    is_tie = (counts == top[:, None]).sum(axis=1) > 1
    marks_tie = is_tie & (~voted | (counts.sum(axis=0)[own] == 0))
    if len(inputs) < 3 or not (follows | marks_tie).all():
        return 0
    return _expected_errors(counts[~is_tie]) + int((marks_tie & (voters > 0)).sum())


def _coded(column: Column, rows: slice, values: dict[str, int]) -> Counts:
    plain = (fold(" ".join(column.picks.get(text, (text,)))) for text in column.texts)
    codes = [
        values.setdefault(text, len(values)) if text and text not in names.ABSTENTIONS else -1
        for text in plain
    ]
    return np.array(codes)[column.codes[rows]]


def _arithmetic(own: Floats, others: Floats, top: Counts) -> float:
    rows = np.isfinite(own) & np.isfinite(others).any(axis=0)
    is_full, own, others, top = rows.mean() > 0.9, own[rows], others[:, rows], top[rows]
    voters = np.isfinite(others).sum(axis=0)
    spread = np.nanmax(others, axis=0) - np.nanmin(others, axis=0) if len(own) else own
    if is_full and len(own) >= 8 and (own == voters).all():
        return _CERTAIN
    if (spread > 0).sum() < 3 or not is_full:
        return 0
    mean = np.nansum(others, axis=0) / voters
    with warnings.catch_warnings(action="ignore"):  # Of rows with one vote.
        variances = [np.nan_to_num(np.nanvar(others, axis=0, ddof=n)) for n in (0, 1)]
    results = [mean, mean * voters, top, top / voters, spread, *variances, *np.sqrt(variances)]
    is_telling = len(own) >= 16 or not np.isin(own, others).all()
    if is_telling and (abs(own - np.array(results)) <= 0.051).all(axis=1).any():
        return _CERTAIN
    # A rounded mean or a median is a class like any vote. It shows where the others are far apart.
    if (abs(own - mean) <= 0.5).all() or ((abs(own - mean) <= spread).all() and _is_median(own, others)):
        return float(((spread > 1) & (top <= voters / 2)).sum()) / 3
    return 0


def _is_median(own: Floats, others: Floats) -> bool:
    half = np.isfinite(others).sum(axis=0) / 2
    return bool((((others < own).sum(axis=0) <= half) & ((others > own).sum(axis=0) <= half)).all())


def _expected_errors(counts: Counts) -> float:
    """How often the majority is wrong, if each source errs alike and as often as they dissent."""
    right = min(counts.max(axis=1).sum() / max(counts.sum(), 1), 0.999)
    odds = max(float(right / (1 - right) * max(int(counts.any(axis=0).sum()) - 1, 1)), 1.0)
    return float((1 - 1 / (odds ** (counts - counts.max(axis=1, keepdims=True))).sum(axis=1)).sum())


def without_derived_rows(layout: Layout) -> Layout:
    """In a table with a row per vote, "majority" or "gold" may stand in the source column."""
    if not layout.source or not layout.label or not 2 < layout.cells[layout.source].distinct < 1000:
        return layout
    cells, voters = layout.cells, layout.cells[layout.source]
    words = {"gold": names.SURE_GOLD_WORDS, "derived": names.MAJORITY_WORDS}
    named = [name for name in voters.texts if len(name) > 3]
    why = {name: kind for kind in words for name in named if names.says_only(name, words[kind])}
    if not why or voters.distinct - len(why) < 2:
        return layout
    status = voters.recode(lambda name: why.get(name, ""))
    if STATUS in cells:
        status = Column.joined([cells[STATUS].only(~status.filled), status], "")
    cells, gold = cells | {STATUS: status}, layout.gold
    if gold is None and "gold" in why.values():
        cells[gold := "(gold)"] = cells[layout.label].only(status.look_up("gold".__eq__, bool))
    doubt = Message(
        "The rows of {names} are no source's own votes, and count only if kept{--keep}.", names=[*why]
    )
    return replace(layout, cells=cells, gold=gold, doubts=(*layout.doubts, doubt))
