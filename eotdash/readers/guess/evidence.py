"""What a reading yields on a sample of the items, as points against it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Counts, Rows
from eotdash.readers import names
from eotdash.readers.apply.answers import apply
from eotdash.readers.apply.unpack import row_numbers
from eotdash.readers.cells import fold
from eotdash.readers.column import Column, count_distinct, determines, first_rows, joint
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import (
    A_HANDFUL,
    CLEAR_AGREEMENT,
    COPIED,
    ENOUGH,
    FEW_CLASSES,
    FEWEST_SAMPLED_ITEMS,
    FIRST_VALUES,
    HARDLY_ANY,
    MOST,
    PLENTY,
    SAME_QUESTION,
    SAMPLE,
    SIGNIFICANT,
    SOME,
    Against,
)

_JUDGED = (Role.ITEM, Role.PAIR, Role.SOURCE, Role.QUESTION, Role.ROUND)


@dataclass(frozen=True, eq=False)
class Sample:
    """Codes, with an entry for each vote."""

    row: Rows
    item: Rows
    source: Rows
    label: Rows
    question: Rows
    run: Rows
    """What is known to tell a source's repeat votes apart."""
    lost: float
    """The share of the answers that have no item or no source."""

    @classmethod
    def of(cls, sheet: Sheet, layout: Layout) -> Self:
        votes = layout.votes[: None if layout.shape == "wide" else FIRST_VALUES]
        rows, taken = _some_items(sheet, layout, max(SAMPLE // len(votes), FEWEST_SAMPLED_ITEMS))
        judged = {name: layout.columns[name] for name in (*layout.having(*_JUDGED), *votes)}
        content = [] if "block" in layout.named else layout.having(Role.TEXT)
        cells = {name: taken(name, judged.get(name) == Role.VOTE) for name in (*judged, *content, FILE)}
        part = apply(Layout(judged, layout.named, tool=layout.tool), sheet.table.with_cells(cells))
        label = _labels(part.answers)
        kept, alike = (label >= 0) & part.screened[0], Column.constant("", len(label))
        # An item is its content, where files or a tool may have given it several ids.
        keys = [cells[name].codes[part.row] for name in content]
        if not keys or not (part.minted or sheet.has_files):
            keys += [part.ids.codes, (part.files if part.numbered and not layout.by_file else alike).codes]
        question, run = part.cells.get(Role.QUESTION, alike), part.cells.get(Role.ROUND, alike)
        return cls(
            rows[part.row[kept]],
            joint(*(codes[kept] for codes in keys)),
            joint(part.voters.codes[kept]),
            label[kept],
            joint(question.codes[kept]),
            run.codes[kept],
            1 - kept.sum() / max((label >= 0).sum(), 1),
        )

    @cached_property
    def unit(self) -> Rows:
        """An item and a question, on which the sources should agree."""
        return joint(self.item, self.question)

    @cached_property
    def repeats(self) -> int:
        return len(self.row) - count_distinct(self.unit, self.source, self.run)

    @cached_property
    def agreement(self) -> tuple[float, float]:
        """Kappa between different sources on one unit, and its standard error."""
        shares = self._shares()
        chance = np.bincount(self.question) @ (shares**2).sum(axis=1) / len(self.row)
        return _kappa(*self._pairs(self.unit), chance, len(self.row) - count_distinct(self.unit))

    @property
    def agrees(self) -> bool:
        """Whether the sources agree beyond chance."""
        return len(self.row) > 0 and self.agreement[0] > (SIGNIFICANT + 1) * self.agreement[1]

    @property
    def disagrees(self) -> bool:
        """Whether they agree clearly less than by chance."""
        (pairs, matches), (kappa, error) = self._pairs(self.unit), self.agreement
        has_few_classes = count_distinct(self.label) < pairs / 2 and pairs >= ENOUGH
        return kappa < -(SIGNIFICANT + 1) * error or (has_few_classes and not matches)

    @property
    def is_copied(self) -> bool:
        pairs, matches = self._pairs(self.unit)
        return pairs >= ENOUGH and (matches == pairs or self.agreement[0] >= COPIED)

    @property
    def is_disputed(self) -> bool:
        """Whether the sources differ on items, and not just by each keeping to one value."""
        return (
            not self.is_copied
            and not determines(self.unit, self.label)
            and not determines(self.source, self.label)
        )

    @property
    def wasted(self) -> float:
        """The share of the answers that repeat or are lost."""
        return self.lost + self.repeats / max(len(self.row), 1)

    @cached_property
    def habit(self) -> float:
        """From 0 to 1: how surely each source favours some classes. Turned round, that is agreement."""
        kappa, error = replace(self, item=self.source, source=self.item).agreement
        is_sure, is_large = (
            kappa / error / SIGNIFICANT - 1,
            kappa / (SOME * max(self.agreement[0], 1e-2)) - 1 / 2,
        )
        return float(np.clip(min(is_sure, is_large), 0, 1))

    def split_by(self, codes: Rows) -> Self:
        return replace(self, question=joint(codes), item=self.unit)

    def is_apart(self) -> bool | None:
        """Whether its questions really are different ones. None where the votes can't tell."""
        if self.has_own_classes():
            return True
        within, error = self.agreement
        pairs, matches = np.subtract(self._pairs(self.item), self._pairs(self.unit))
        shares, sizes = self._shares(), np.bincount(self.question)
        chance = (((sizes @ shares) ** 2).sum() - sizes**2 @ (shares**2).sum(axis=1)) / max(
            sizes.sum() ** 2 - (sizes**2).sum(), 1
        )
        across, other_error = _kappa(pairs, matches, chance, len(self.row) - count_distinct(self.item))
        is_shared = across > SAME_QUESTION * within
        if across > SIGNIFICANT * other_error and (
            across > CLEAR_AGREEMENT or is_shared or within > 1 - CLEAR_AGREEMENT
        ):
            return False
        return (
            True if within - across > SIGNIFICANT * math.hypot(error, other_error) and not is_shared else None
        )

    def has_own_classes(self) -> bool:
        """Whether two questions with several classes each have mostly different ones."""
        shares = self._shares()[np.bincount(self.question[first_rows(self.unit)]) >= A_HANDFUL][:PLENTY]
        used = shares[(shares > 0).sum(axis=1) > 1]
        common = used @ (used > 0).T
        return bool((np.maximum(common, common.T) < 1 - MOST).any())

    def _shares(self) -> np.ndarray:
        """(questions, classes)"""
        classes = int(self.label.max()) + 1
        counts = np.bincount(
            self.question * classes + self.label, minlength=(self.question.max() + 1) * classes
        )
        counts = counts.reshape(-1, classes)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def _pairs(self, group: Rows) -> tuple[int, int]:
        """The pairs of votes by different sources within a group, and how many of them agree."""
        own = joint(group, self.source)
        return _pairs(group) - _pairs(own), _pairs(joint(group, self.label)) - _pairs(joint(own, self.label))


def points_against(sheet: Sheet, found: Candidate, sample: Sample) -> float:
    layout, votes = found.layout, len(sample.row)
    if not votes:
        return found.against + Against.NO_VOTES
    voices = np.bincount(sample.unit[first_rows(joint(sample.unit, sample.source))])
    items = _in_whole_table(sheet, layout, Role.ITEM, sample.item)
    sources = _in_whole_table(sheet, layout, Role.SOURCE, sample.source)
    classes = count_distinct(sample.label)
    is_fixed, is_long = determines(sample.unit, sample.label), layout.shape == "long"
    agreement = 0 if sample.is_copied else _strength(*sample.agreement)
    # A few votes show little, so these shares are shrunk towards none.
    repeating = sample.repeats / (votes + A_HANDFUL) * (1 - MOST * _consistency(sample))
    crowding = min(max(math.log2(sources / items), -2), 3) * votes / (votes + PLENTY)
    columns = 0 if layout.shape == "transposed" else len(sheet.cells) - A_HANDFUL
    points = {
        "items have one source": Against.NO_OVERLAP * float((voices == 1).mean()) ** 2,
        "votes repeat": Against.REPEATS * repeating,
        "sources outnumber items": Against.CROWDING * crowding,
    }
    if sample.lost:
        points["answers are lost"] = Against.HINTED + Against.ABSURD * sample.lost
    if items <= A_HANDFUL and max(sources, columns) > 2 * (items + 1):
        points["hardly any items"] = Against.UNKNOWN
    if classes < 2 or classes > max(len(voices), FEW_CLASSES):
        points["too few or many classes"] = Against.FLAW
    if is_long and determines(sample.source, sample.label) and sample.source.max() < votes - ENOUGH:
        points["the vote describes the source"] = Against.FLAW
    if is_fixed:
        points["the vote describes the item"] = Against.FLAW * min((votes - len(voices)) / ENOUGH, 1)
    else:
        points["the sources agree"] = -Against.AGREEMENT * agreement
    if is_long and not (layout.by_file or is_fixed) and sample.repeats < HARDLY_ANY / 2 * votes:
        points["each source votes once"] = -Against.CROWDING * (1 + agreement) * min(votes / (2 * PLENTY), 1)
    if layout.shape == "transposed" and found.against > Against.UNLIKELY:
        points["it makes sense unturned"] = Against.NAMELESS * sample.habit
    if set(layout.named) == {"source", "question"} and (is_apart := sample.is_apart()) is not None:
        points["the questions differ"] = -Against.ODD if is_apart else Against.NAMELESS
    return found.against + sum(points.values())


def _in_whole_table(sheet: Sheet, layout: Layout, role: Role, sampled: Rows) -> int:
    """About how many items or sources there are."""
    if role in layout.named:
        return len(layout.votes) if role == Role.ITEM else count_distinct(sampled)
    most = max((sheet.cells[name].distinct for name in layout.having(role)), default=sheet.rows)
    return max(most, count_distinct(sampled))


def _consistency(sample: Sample) -> float:
    """How well a source agrees with itself, as it does when asked again."""
    own = joint(sample.unit, sample.source)
    chance = ((np.bincount(sample.label) / len(own)) ** 2).sum()
    return _strength(*_kappa(_pairs(own), _pairs(joint(own, sample.label)), chance, sample.repeats))


def _strength(kappa: float, error: float) -> float:
    return min(max(kappa - (SIGNIFICANT - 1 / 4) * error, 0) / CLEAR_AGREEMENT, 1)


def _kappa(pairs: int, matches: int, chance: float, independent: int) -> tuple[float, float]:
    if not pairs or chance > 0.999 or independent < 1:
        return 0.0, 1.0
    # Under chance, the pairs on one item are nearly independent, so the truth lies between the two counts.
    size = math.sqrt(pairs * min(independent, pairs))
    return (matches / pairs - chance) / (1 - chance), math.sqrt(max(chance, 1 / 50) / (1 - chance) / size)


def _pairs(codes: Counts) -> int:
    sizes = np.bincount(codes)
    return int(sizes @ (sizes - 1)) // 2


def _some_items(sheet: Sheet, layout: Layout, size: int) -> tuple[Rows, Callable[[str, bool], Column]]:
    """About so many rows, which are all the rows of their items, and a way to get those rows of a column."""
    by_content = layout.having(Role.TEXT) if sheet.has_files or layout.tool else []
    key = next(iter(by_content + layout.having(Role.ITEM)), None), size
    if key not in sheet.samples:
        rows = np.arange(sheet.rows)
        if sheet.rows > 2 * size:
            ids = sheet.cells[key[0]].as_ids if key[0] else row_numbers(sheet.cells)
            wanted = math.ceil(len(ids.texts) * size / sheet.rows)
            chosen = np.random.default_rng(0).choice(len(ids.texts), wanted, replace=False)
            rows = np.flatnonzero(np.isin(ids.codes, chosen))[: A_HANDFUL * size]

        @cache
        def taken(name: str, as_votes: bool) -> Column:
            column = (sheet.voting if as_votes else sheet.cells)[name]
            return column if len(rows) == sheet.rows else column.take(rows)

        sheet.samples[key] = rows, taken
    return sheet.samples[key]


def _labels(column: Column) -> Rows:
    """A code for each different answer, and -1 for no vote."""
    classes: dict[object, int] = {}
    picked = (frozenset(map(fold, column.picks.get(text, (text,)))) for text in column.texts)
    codes = [
        -1 if each and each <= {"", *names.ABSTENTIONS} else classes.setdefault(each, len(classes))
        for each in picked
    ]
    return np.array(codes, int)[column.codes]
