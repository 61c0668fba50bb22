"""Who is better than whom, and how sure that is. Two sources are compared within each draw."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.sources.quality import Estimate
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.posterior import INTERVAL

STRONGER, TYPICAL, WEAKER, UNASSESSED = "Clearly stronger", "Unclear", "Clearly weaker", "Can't be assessed"
CLEARLY = INTERVAL[1]
"""The share of the draws in which a difference must hold."""
_RANKS = ("rank", "rank_low", "rank_high")


@dataclass(frozen=True)
class Contrast:
    """The other sources, as one source sees them. Each is in the order of the ranking."""

    better: tuple[str, ...]
    alike: tuple[str, ...]
    worse: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Ranking:
    sources: tuple[str, ...]
    figure: Estimate
    assessable: Mask
    camp: Codes
    """(L,) Sources are compared only within these. Without camps, all are 0."""

    @cached_property
    def order(self) -> Rows:
        """The sources that can be assessed, camp by camp, best first."""
        ranked = np.flatnonzero(self.assessable)
        by_name = np.array(self.sources, object)[ranked].argsort().argsort()
        return ranked[np.lexsort((by_name, -self.figure.value[ranked], self.camp[ranked]))]

    @property
    def worst_first(self) -> tuple[str, ...]:
        """Camps take turns, so that neither is the worse."""
        order = self.order
        place = pd.Series(range(len(order))).groupby(self.camp[order]).rank(pct=True)
        best_first = order[np.lexsort((-self.figure.value[order], place))]
        return tuple(self.sources[source] for source in best_first[::-1])

    def columns(self) -> dict[str, pd.api.extensions.ExtensionArray]:
        """`rank` with its interval, and the `standing` against the middle of the ranking."""
        ranks = np.full((3, len(self.sources)), np.nan)
        standing = np.full(len(self.sources), UNASSESSED, object)
        for camp in np.unique(self.camp[self.order]):
            order = self.order[self.camp[self.order] == camp]
            draws = self.figure.draws[order]
            drawn, place = (-draws).argsort(axis=0).argsort(axis=0) + 1, np.arange(1, len(draws) + 1)
            low, high = np.quantile(drawn, INTERVAL, axis=1, method="nearest")
            ranks[:, order] = place, np.minimum(low, place), np.maximum(high, place)
            # Several sources make a steadier middle than one, which may have few votes.
            centre, reach = (len(draws) - 1) // 2, len(draws) // 10
            better, worse = _clearly(draws - np.median(draws[centre - reach : centre + reach + 1], axis=0))
            standing[order] = np.select([better, worse], [STRONGER, WEAKER], TYPICAL)
        columns = {name: pd.array(each, "Int64") for name, each in zip(_RANKS, ranks, strict=True)}
        return columns | {"standing": pd.array(standing, "str")}

    @cached_property
    def weaker(self) -> tuple[str, ...]:
        """Those clearly weaker than the middle, worst first."""
        standing = dict(zip(self.sources, self.columns()["standing"], strict=True))
        return tuple(source for source in self.worst_first if standing[source] == WEAKER)

    def among(self, sources: Mask) -> "Ranking":
        """The ranking of these alone, if two or more of them can be assessed."""
        kept = self.assessable & sources
        return replace(self, assessable=kept) if kept.sum() > 1 else self

    def contrast(self, source: str) -> Contrast:
        code = self.sources.index(source)
        others = self.order[(self.order != code) & (self.camp[self.order] == self.camp[code])]
        better, worse = _clearly(self.figure.draws[others] - self.figure.draws[code])
        groups = others[better], others[~better & ~worse], others[worse]
        return Contrast(*(tuple(self.sources[each] for each in group) for group in groups))


def _clearly(lead: Floats) -> tuple[Mask, Mask]:
    return (lead > 0).mean(axis=1) >= CLEARLY, (lead < 0).mean(axis=1) >= CLEARLY
