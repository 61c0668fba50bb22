"""What a reading yields on a sample of the items, as points against it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Counts, Rows
from eotdash.readers import names
from eotdash.readers.cells import fold
from eotdash.readers.column import Column, count_distinct, determines, first_rows, joint
from eotdash.readers.layout import Answers, Layout, row_numbers
from eotdash.readers.names import FILE

_VOTES = 3000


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
    def of(cls, layout: Layout) -> Self:
        cells, files = layout.cells, layout.cells.get(FILE)
        asked = list(layout.questions.values() if layout.sources else ())[:8] or [
            Answers(layout.vote_columns)
        ]
        rows, item = _some_items(layout, max(_VOTES // sum(len(each.columns) for each in asked), 60))
        voters = cells[layout.source] if layout.source else files
        zeros, classes, sources, parts = np.zeros(len(rows), int), dict[object, int](), dict[str, int](), []
        for number, answers in enumerate(asked):
            for column in answers.columns:
                own = sources.setdefault(layout.called.get(column, column), len(sources))
                source = zeros + own if layout.sources or not voters else voters.codes[rows]
                parts.append((rows, item, source, _labels(cells[column], rows, classes), zeros + number))
        row, item, source, label, question = map(np.concatenate, zip(*parts, strict=True))
        kept = answered = label >= 0
        for needed in filter(None, (layout.item, layout.source)):
            kept = kept & cells[needed].filled[row]
        row, question = row[kept], question[kept]
        return cls(
            row,
            joint(item[kept]),
            joint(source[kept]),
            label[kept],
            joint(question, cells[layout.question].codes[row]) if layout.question else question,
            cells[layout.batch].codes[row] if layout.batch else np.zeros(len(row), int),
            1 - kept.sum() / max(answered.sum(), 1),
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
    def wasted(self) -> float:
        """The share of the answers that repeat or are lost."""
        return self.lost + self.repeats / max(len(self.row), 1)

    @cached_property
    def habit(self) -> float:
        """From 0 to 1: how surely each source favours some classes. Turned round, that is agreement."""
        kappa, error = replace(self, item=self.source, source=self.item).agreement
        return float(
            np.clip(min(kappa / error / 2 - 1, 4 * kappa / max(self.agreement[0], 0.01) - 0.5), 0, 1)
        )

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
        if across > 2 * other_error and (across > 0.25 or across > 0.6 * within or within > 0.8):
            return False
        return (
            True if within - across > 2 * math.hypot(error, other_error) and across < 0.6 * within else None
        )

    def has_own_classes(self) -> bool:
        """Whether two questions with several classes each have mostly different ones."""
        shares = self._shares()[np.bincount(self.question[first_rows(self.unit)]) >= 5][:20]
        used = shares[(shares > 0).sum(axis=1) > 1]
        common = used @ (used > 0).T
        return bool((np.maximum(common, common.T) < 0.3).any())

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


def points_against(layout: Layout, sample: Sample) -> float:
    """A name that says nothing costs 1.5. Sources that agree earn up to 5, and a fatal flaw costs that."""
    votes = len(sample.row)
    if not votes:
        return layout.against + 20
    voices = np.bincount(sample.unit[first_rows(joint(sample.unit, sample.source))])
    classes, sources = count_distinct(sample.label), count_distinct(sample.source)
    items = layout.cells[layout.item].distinct if layout.item else layout.rows
    items = max(items, count_distinct(sample.item))
    all_sources = len(layout.sources) or (layout.cells[layout.source].distinct if layout.source else sources)
    is_fixed = determines(sample.unit, sample.label)
    is_habit = not layout.sources and sources <= votes - 8 and determines(sample.source, sample.label)
    crowding = min(max(math.log2(all_sources / items), -2), 3)
    points = {
        "items have one source": 4.5 * float((voices == 1).mean()) ** 2,
        "votes repeat": 7 * sample.repeats / (votes + 6) * (1 - 0.7 * _consistency(sample)),
        "answers are lost": (1 + 6 * sample.lost) * (sample.lost > 0),
        "sources outnumber items": 0.75 * crowding * votes / (votes + 20),
        "hardly any items": 1.5 * (items <= 5 and max(all_sources, len(layout.cells) - 4) > 2 * items + 2),
        "too few or many classes": 2 * (classes < 2 or classes > max(len(voices), 12)),
        "the vote describes the item": 2 * is_fixed * min((votes - len(voices)) / 8, 1),
        "the vote describes the source": 2 * is_habit,
        "the sources agree": 0 if is_fixed else -5 * _strength(*sample.agreement),
    }
    if layout.source and not is_fixed and sample.repeats < 0.02 * votes:
        points["each source votes once"] = -0.75 * (1 + _strength(*sample.agreement)) * min(votes / 30, 1)
    if layout.shape == "transposed" and layout.against > 2.5:
        points["it makes sense unturned"] = 3 * sample.habit
    if layout.sources and layout.questions:
        points["the questions differ"] = {True: -4, None: 0, False: 3}[sample.is_apart()]
    return layout.against + sum(points.values())


def _consistency(sample: Sample) -> float:
    """How well a source agrees with itself, as it does when asked again."""
    own = joint(sample.unit, sample.source)
    chance = ((np.bincount(sample.label) / len(own)) ** 2).sum()
    return _strength(*_kappa(_pairs(own), _pairs(joint(own, sample.label)), chance, sample.repeats))


def _strength(kappa: float, error: float) -> float:
    return min(max(kappa - 1.75 * error, 0) / 0.25, 1)


def _kappa(pairs: int, matches: int, chance: float, independent: int) -> tuple[float, float]:
    if not pairs or chance > 0.999 or independent < 1:
        return 0.0, 1.0
    # Under chance, the pairs on one item are nearly independent, so the truth lies between the two counts.
    size = math.sqrt(pairs * min(independent, pairs))
    return (matches / pairs - chance) / (1 - chance), math.sqrt(max(chance, 0.02) / (1 - chance) / size)


def _pairs(codes: Counts) -> int:
    sizes = np.bincount(codes)
    return int(sizes @ (sizes - 1)) // 2


def _some_items(layout: Layout, size: int) -> tuple[Rows, Rows]:
    """About so many rows, which are all the rows of their items, and a code for the item of each."""
    cells = layout.cells
    keys = [cells[column].codes for column in layout.content]
    if not keys or not (layout.minted or FILE in cells):
        keys.insert(0, cells[layout.item].as_ids.codes if layout.item else row_numbers(layout))
        keys += [cells[FILE].codes] if FILE in cells and layout.numbered and not layout.by_file else []
    rows = np.arange(layout.rows)
    if layout.rows > 1.5 * size:
        values = int(keys[0].max()) + 1
        chosen = np.zeros(values, bool)
        chosen[np.random.default_rng(0).choice(values, -(-values * size // layout.rows), replace=False)] = (
            True
        )
        rows = np.flatnonzero(chosen[keys[0]])[: 4 * size]
    return rows, joint(*(codes[rows] for codes in keys))


def _labels(column: Column, rows: Rows, classes: dict[object, int]) -> Rows:
    """-1 for no vote."""
    part = column.take(rows)
    picked = (frozenset(map(fold, column.picks.get(text, (text,)))) for text in part.texts)
    codes = [
        -1 if each and each <= {"", *names.ABSTENTIONS} else classes.setdefault(each, len(classes))
        for each in picked
    ]
    return np.array(codes, int)[part.codes]
