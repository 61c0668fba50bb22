"""Who is better than whom, and how sure that is. Two sources are compared within each draw."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from eotdash.analysis.sources.estimate import Estimate, interval, median
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.posterior import INTERVAL
from eotdash.tally.binomial import benjamini_hochberg

STRONGER, TYPICAL, WEAKER, UNASSESSED = "Clearly stronger", "Unclear", "Clearly weaker", "Can't be assessed"
CLEARLY = INTERVAL[1]
"""How sure a difference must be, after allowing for the number of comparisons."""
SMALLEST_GAP = 0.02
"""In health. Nobody should be coached or dropped for less, however many votes show it."""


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
    league: Codes
    """(L,) Sources are compared only with those that have the same number."""
    judged: Mask
    """(L,) The others may rank anywhere by luck, so none of them is called better or worse."""
    smallest: float = SMALLEST_GAP
    """The least difference in the figure that matters."""

    @cached_property
    def order(self) -> Rows:
        """The sources that can be assessed, league by league, best first."""
        ranked = np.flatnonzero(self.assessable)
        by_name = np.array(self.sources, object)[ranked].argsort().argsort()
        return ranked[np.lexsort((by_name, -self.figure.value[ranked], self.league[ranked]))]

    @cached_property
    def worst_first(self) -> tuple[str, ...]:
        """Leagues take turns, so that neither is the worse."""
        order = self.order
        place = np.zeros(len(self.sources))
        for members in self._leagues:
            place[members] = np.arange(1, len(members) + 1) / len(members)
        best_first = order[np.lexsort((-self.figure.value[order], place[order]))]
        return self._names(best_first[::-1])

    @cached_property
    def contenders(self) -> "Ranking":
        """The ranking of the `judged` sources alone, if it has two or more."""
        kept = self.assessable & self.judged
        return replace(self, assessable=kept) if kept.sum() > 1 else self

    @property
    def is_split(self) -> bool:
        """Whether there are several leagues, with no ranking across them."""
        return bool(self.league.any())

    @property
    def first(self) -> str | None:
        """The source that every page names as the best. None unless two or more are ranked together."""
        order = self.contenders.order
        return self.sources[order[0]] if len(order) > 1 and not self.is_split else None

    @cached_property
    def standing(self) -> np.ndarray:
        """(L,) Against the middle of its league."""
        standing = np.where(self.assessable, TYPICAL, UNASSESSED).astype(object)
        for members in self._leagues:
            judged = members[self.judged[members]]
            if len(judged) > 1:
                lead = self.figure.draws[judged] - self._middle(members).draws
                # A median has half as much error again as a mean.
                luck = np.sqrt(
                    self._luck[judged] ** 2 + 1.5 * np.median(self._luck[judged]) ** 2 / len(judged)
                )
                for name, sign in ((STRONGER, 1), (WEAKER, -1)):
                    by_luck = benjamini_hochberg(self._by_luck(sign * lead, luck))
                    standing[judged[by_luck < 1 - CLEARLY]] = name
        return standing

    @cached_property
    def weaker(self) -> tuple[str, ...]:
        """Those clearly weaker than the middle, worst first."""
        standing = dict(zip(self.sources, self.standing, strict=True))
        return tuple(source for source in self.worst_first if standing[source] == WEAKER)

    def columns(self) -> dict[str, pd.api.extensions.ExtensionArray]:
        """`rank` with its interval, and `standing`."""
        ranks = np.full((3, len(self.sources)), np.nan)
        for members in self._leagues:
            place = np.arange(1, len(members) + 1)
            best_first = np.ascontiguousarray(-self.figure.draws[members].T).argsort(axis=1)
            drawn = np.empty(best_first.shape, np.float32)
            np.put_along_axis(drawn, best_first, place, axis=1)
            low, high = np.rint(interval(drawn.T.copy()))
            ranks[:, members] = place, np.minimum(low, place), np.maximum(high, place)
        names = "rank", "rank_low", "rank_high"
        columns = {name: pd.array(each, "Int64") for name, each in zip(names, ranks, strict=True)}
        return columns | {"standing": pd.array(self.standing, "str")}

    def gaps(self) -> pd.DataFrame:
        """By source: its league's `level`, and its own `gap` to that, each with its interval.

        Most of a figure's doubt moves all sources together. That part is the level's, and is not in the
        gap's.
        """
        names = [f"{name}{end}" for name in ("level", "gap") for end in ("", "_low", "_high")]
        table = pd.DataFrame(np.nan, range(len(self.sources)), names)
        for members in self._leagues:
            middle, draws = self._middle(members), self.figure.draws[members]
            together = self.figure.draws[self._steady(members)].mean(axis=0)
            together += median(middle.draws[0]) - median(together)
            gap = Estimate(self.figure.value[members] - middle.value, draws - together)
            for name, values in (middle.columns("level") | gap.columns("gap")).items():
                table.loc[members, name] = np.broadcast_to(values, len(members)).astype(float)
        return table

    def contrast(self, source: str) -> Contrast:
        """The rest of its league. Any pair might be asked about, so a gap must be clear among them all."""
        code = self.sources.index(source)
        others = self.order[(self.order != code) & (self.league[self.order] == self.league[code])]
        compared = self.judged[others] & self.judged[code]
        pairs = max(compared.sum() * (compared.sum() + 1) / 2, 1)
        lead = self.figure.draws[others] - self.figure.draws[code]
        luck = np.hypot(self._luck[others], self._luck[code])
        better = compared & (pairs * self._by_luck(lead, luck) < 1 - CLEARLY)
        worse = compared & (pairs * self._by_luck(-lead, luck) < 1 - CLEARLY)
        return Contrast(*map(self._names, (others[better], others[~better & ~worse], others[worse])))

    @cached_property
    def _leagues(self) -> list[Rows]:
        """The members of each, best first."""
        league = self.league[self.order]
        return [self.order[league == number] for number in np.unique(league)]

    def _steady(self, members: Rows) -> Rows:
        """Those that set a league's level: the judged ones, if there are any."""
        return members[self.judged[members]] if self.judged[members].any() else members

    def _middle(self, members: Rows) -> Estimate:
        """The league's median, as one row."""
        steady = self._steady(members)
        return Estimate(median(self.figure.value[steady][None]), median(self.figure.draws[steady].T)[None])

    @cached_property
    def _luck(self) -> Floats:
        return np.broadcast_to(self.figure.luck, len(self.sources))

    def _by_luck(self, lead: Floats, luck: Floats) -> Floats:
        """The chance that luck gave each row of draws its lead beyond `smallest`.

        Mistakes that the sources share are no matter of luck. Only the draws allow for them, so a lead that
        nearly all draws don't have counts for nothing.
        """
        beyond = lead - self.smallest
        error = np.minimum(luck, beyond.std(axis=1)).clip(1e-9)
        return np.where((beyond > 0).mean(axis=1) >= CLEARLY, ndtr(-beyond.mean(axis=1) / error), 1.0)

    def _names(self, codes: Rows) -> tuple[str, ...]:
        return tuple(self.sources[code] for code in codes)
