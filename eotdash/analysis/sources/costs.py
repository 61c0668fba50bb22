"""What each source confuses with what: its vote shares, and the costs behind them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.sources.quality import PRIOR_VOTES
from eotdash.arrays import Counts, Floats, Mask, Rows
from eotdash.calibration.calibrated import Calibrated
from eotdash.costs import costs_for, odds_for
from eotdash.tally.binomial import wilson
from eotdash.tally.counting import expected_counts, tally

_DRAWS, _CELL_DRAWS = 40, 30_000_000


@dataclass(frozen=True, eq=False)
class Confusions:
    """Each array is (3, L, d, K): the estimate, then the ends of its interval."""

    sources: tuple[str, ...]
    truth: Calibrated
    assessable: Mask
    recounted: Mask
    """(L,) The sources whose fitted costs mislead, and are replaced by those that give their shares."""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The classes, and a name that no class has for the paper's abstain column, if the fit has one."""
        posterior, name = self.truth.layer.consensus.posterior, "(no vote)"
        while name in posterior.classes:
            name = f"({name})"
        return (*posterior.classes, name)[: posterior.cost.shape[-1]]

    @cached_property
    def counts(self) -> Floats:
        """(L, d, d) The expected number of each source's votes, by true class and vote."""
        return expected_counts(self.truth.scored.votes, self.truth.scored.probabilities)

    @cached_property
    def shares(self) -> Floats:
        """P(vote | true class). Given that it votes, unless it is one-sided or abstaining has a column."""
        votes, _, labels, _ = self.truth.scored
        mean, trials = self._expected_shares()
        draws = int(np.clip(_CELL_DRAWS // mean.size, 8, _DRAWS))
        variance = mean * (1 - mean) / (trials + 1)
        for drawn in labels.T[:: labels.shape[1] // draws][:draws]:
            counts = tally(votes.weight, self.counts.shape, votes.source, drawn[votes.item], votes.label)
            items = np.bincount(drawn[: len(votes.items)], minlength=len(votes.classes))
            variance += (self._shares(counts, items)[0] - mean) ** 2 / draws
        worth = np.where(variance > 0, mean * (1 - mean) / np.maximum(variance, 1e-30), trials)
        return np.stack([mean, *wilson(mean, worth)]).astype(np.float32)

    @cached_property
    def costs(self) -> Floats:
        return self._costs(3, lambda: self.shares)

    @cached_property
    def best_costs(self) -> Floats:
        """The first of `costs`, without the work for its interval."""
        return self._costs(1, lambda: self._expected_shares()[0][None])[0]

    def _expected_shares(self) -> tuple[Floats, Floats]:
        return self._shares(self.counts, self.truth.probabilities.sum(axis=0))

    def _costs(self, rows: int, shares: Callable[[], Floats]) -> Floats:
        consensus = self.truth.layer.consensus
        cost = consensus.posterior.cost[:rows].copy()
        sided = consensus.profiles.one_sided & (len(self.columns) == len(consensus.balance))
        for sources, of_cast in ((self.recounted & ~sided, False), (self.recounted & sided, True)):
            if sources.any():
                odds = self._odds_of_cast(sources) if of_cast else shares()[:, sources]
                ends = costs_for(odds[:rows], consensus.posterior.temperature)
                cost[:, sources] = (ends[0], ends.min(axis=0), ends.max(axis=0))[:rows]
        return cost

    def table(self, sources: Rows | slice = slice(None)) -> pd.DataFrame:
        """`source`, `true`, `voted`, and `cost` and `share` with their intervals."""
        posterior, known = self.truth.layer.consensus.posterior, self.assessable[sources, None, None]
        names = [pd.Index(self.sources)[sources], posterior.classes, self.columns]
        table = pd.MultiIndex.from_product(names, names=["source", "true", "voted"]).to_frame(index=False)
        for name, estimate in (("cost", self.costs), ("share", self.shares)):
            for end, cells in zip(("", "_low", "_high"), estimate, strict=True):
                table[name + end] = np.where(known, cells[sources], np.nan).ravel()
        return table

    def cells(self, sources: Rows) -> pd.DataFrame:
        """Their `table`, pooled, with `row`, `column`, how `cheap` a cell is, and the `team`'s share."""
        consensus, family = self.truth.layer.consensus, self.truth.layer.consensus.profiles.family
        others = self.assessable & ~consensus.profiles.one_sided & ~np.isin(family, family[sources])

        def pooled(cells: Floats, rows: Rows) -> Floats:
            seen = self.counts[rows].sum(axis=-1, keepdims=True) + 1e-9
            return (cells[:, rows] * seen).sum(axis=1) / seen.sum(axis=0)

        share, cost = pooled(self.shares, sources), pooled(self.costs, sources)
        team = pooled(self.shares[:1], np.flatnonzero(others) if others.any() else sources)[0]
        row, column = np.indices(team.shape).reshape(2, -1)
        cheap = odds_for(cost[0], consensus.posterior.temperature).ravel()
        ends = {
            name + end: each.ravel()
            for name, figure in (("share", share), ("cost", cost))
            for end, each in zip(("", "_low", "_high"), figure, strict=True)
        }
        return self.table(sources[:1]).assign(**ends, row=row, column=column, cheap=cheap, team=team.ravel())

    def _odds_of_cast(self, sources: Mask) -> Floats:
        """For one-sided sources, whose class is then the cheaper, the more often it is given."""
        counts = self.counts[sources] + 0.5
        seen = counts.sum(axis=-1, keepdims=True)
        return np.stack([counts / seen, *wilson(counts / seen, seen)])

    def _shares(self, counts: Floats, items: Floats | Counts) -> tuple[Floats, Floats]:
        """The shares, and the number of trials behind each row."""
        consensus, seen = self.truth.layer.consensus, counts.sum(axis=-1, keepdims=True)
        one_sided, items = consensus.profiles.one_sided[:, None, None], np.maximum(items, 1e-9)[:, None]
        prior = PRIOR_VOTES * ~one_sided
        cast = (counts + prior * consensus.response) / np.maximum(seen + prior, 1e-9)
        speaks = np.minimum(seen / items, 1)
        if len(self.columns) > counts.shape[-1]:
            return np.concatenate([speaks * cast, 1 - speaks], axis=-1), items * np.ones_like(seen)
        return np.where(one_sided, speaks * cast, cast), np.where(one_sided, items, seen + prior)


def cell_items(answers: Answers, source: str, true: int, voted: int) -> Rows:
    """The items labelled `true`, or tied with it, on which the source voted `voted`. Surest first."""
    votes = answers.votes
    own = votes.source == votes.sources.index(source)
    in_cell = np.zeros(len(votes.items), bool)
    if voted < len(votes.classes):
        in_cell[votes.item[own & (votes.label == voted)]] = True
    else:
        in_cell[votes.item] = True
        in_cell[votes.item[own]] = False
    items = np.flatnonzero(in_cell & (answers.shares[:, true] > 0))
    return items[np.argsort(-answers.soft[items, true], kind="stable")]
