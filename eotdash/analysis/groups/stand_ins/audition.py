"""Our verdict on each candidate, over some questions or a slice of them.

The published test is one hurdle. A stand-in must also pass it with each item counted once, beat the best
constant answer, and find the rare classes about as well as a member.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stand_ins import evidence
from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS, AltTest, added_up, duels
from eotdash.analysis.groups.stand_ins.constant import ConstantTest, gains
from eotdash.analysis.groups.stand_ins.evidence import LEVEL, MOST_GROWTH, Hurdle
from eotdash.analysis.groups.stand_ins.panel import Panel
from eotdash.analysis.groups.stand_ins.rare import RareTest, rare_cases
from eotdash.analysis.groups.stand_ins.whole_items import duels_by_item
from eotdash.arrays import Floats, Mask

YES, NO, TOO_FEW = "yes", "no", "too few items"
NOT_YET = "not yet"
"""The evidence is too thin to say yes or no."""
TENTATIVE = "tentative"
"""It clears every hurdle, but against too few members."""
BEHIND, FEW_MEMBERS = "matches too few", "too few members"

FEWEST_MEMBERS = 3
"""With two, each duel is judged by one person, and matching the weaker of them is enough to pass."""


@dataclass(frozen=True, eq=False)
class Audition:
    """Its arrays and tables have an entry for each of the form's `sources`."""

    panels: Sequence[Panel]
    sources: int

    @cached_property
    def published(self) -> AltTest:
        """The test as its authors give it: each question on an item counts as another item."""
        return AltTest(added_up(map(duels, self.panels)), self.sources)

    @cached_property
    def by_item(self) -> AltTest:
        """The test with each item counted once."""
        if len(self.panels) == 1:
            return self.published
        return AltTest(duels_by_item(self.panels, self.sources), self.sources)

    @property
    def tested(self) -> Mask:
        return self.by_item.members > 0

    def table(self, margin: float, level: float = LEVEL) -> pd.DataFrame:
        """The published test's figures, and our verdict. Only the verdict goes by the `level`."""
        published = self.published
        figures = {
            "winning_rate": published.winning_rate(margin),
            "advantage": published.advantage,
            "passes": pd.Series(published.passes(margin), dtype="boolean").where(published.members > 0),
        }
        verdict, reason, more_items = self._verdicts(margin, level)
        table = pd.DataFrame(figures).assign(
            verdict=verdict,
            members=published.members,
            items=self._items.astype(int),
            more_items=pd.Series(np.ceil(more_items)).astype("Int64"),
            reason=reason,
            members_counted=self.by_item.members,
            members_matched=self.by_item.matched(margin, level),
        )
        return table.join(self._rare.most_missed())

    def stands_in(self, margin: float) -> Mask:
        """Whether each source clears every hurdle."""
        cleared = [hurdle.growth <= 1 for hurdle in self._other_hurdles(margin, LEVEL)]
        return self.published.passes(margin) & self.by_item.passes(margin) & np.all(cleared, axis=0)

    def fails(self, margin: float, level: float) -> Mask:
        """Whether each source is shown to fail a hurdle."""
        return self.tested & np.any([hurdle.failed for hurdle in self._hurdles(margin, level)], axis=0)

    def _verdicts(self, margin: float, level: float) -> tuple[np.ndarray, np.ndarray, Floats]:
        """Each source's verdict, the reason for it, and how many more items it needs."""
        hurdles = self._hurdles(margin, level)
        growths = np.array([hurdle.growth for hurdle in hurdles])
        failures = np.array([hurdle.failed for hurdle in hurdles])
        reasons = np.array([hurdle.reason for hurdle in hurdles])
        growth = growths.max(axis=0)

        untested, failed, waiting = ~self.tested, failures.any(axis=0), growth > 1
        cases = [untested, failed, waiting, self.by_item.members < FEWEST_MEMBERS]
        verdict = np.select(cases, [TOO_FEW, NO, NOT_YET, TENTATIVE], YES)
        first_failed, first_waiting = failures.argmax(axis=0), (growths > 1).argmax(axis=0)
        reason = np.select(cases, ["", reasons[first_failed], reasons[first_waiting], FEW_MEMBERS], "")

        to_be_tested = FEWEST_ITEMS - self.by_item.most_shared
        to_clear = self._items * np.where(waiting & (growth <= MOST_GROWTH), growth - 1, np.nan)
        return verdict, reason, np.select([untested, failed], [to_be_tested, np.nan], to_clear)

    def _hurdles(self, margin: float, level: float) -> list[Hurdle]:
        growth = self.by_item.growth_to_pass(margin, level)
        failed = np.isinf(growth) & self.by_item.clearly_behind(level)
        if self.published is not self.by_item:
            growth = np.maximum(growth, self.published.growth_to_pass(margin, level))
        return [Hurdle(BEHIND, growth, failed), *self._other_hurdles(margin, level)]

    def _other_hurdles(self, margin: float, level: float) -> list[Hurdle]:
        return [
            *self._constant.by_class(level),
            self._constant.by_item(level),
            self._rare.hurdle(margin, level),
        ]

    @cached_property
    def _constant(self) -> ConstantTest:
        return ConstantTest(pd.concat(map(gains, self.panels), ignore_index=True), self.sources)

    @cached_property
    def _rare(self) -> RareTest:
        return RareTest(pd.concat(map(rare_cases, self.panels), ignore_index=True), self.sources)

    @cached_property
    def _items(self) -> Floats:
        """How many items each source shares with two or more members."""
        table = pd.concat(panel.table(panel.contested) for panel in self.panels)
        return evidence.for_each(table.drop_duplicates()["source"].value_counts(), self.sources)
