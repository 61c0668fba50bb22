"""What each source confuses with what: its vote shares, and the costs behind them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.sources.credit import PRIOR_VOTES
from eotdash.analysis.sources.standard import Standard
from eotdash.arrays import Counts, Floats, Mask, Rows
from eotdash.calibration.consensus import Consensus
from eotdash.costs import costs_for, odds_for
from eotdash.tally.binomial import wilson
from eotdash.tally.counting import expected_counts, tally

FEWEST_DRAWS, MOST_DRAWS, MOST_CELLS = 8, 40, 30_000_000
"""The shares' intervals take so many draws of the labels: fewer, where all their cells would be too many."""
_ENDS = "", "_low", "_high"


@dataclass(frozen=True, eq=False)
class Confusions:
    """`shares` and `costs` are (3, L, d, K): the estimate, then the ends of its interval."""

    standard: Standard

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The classes, and a name that no class has for the paper's abstain column, if the fit has one."""
        posterior, name = self._fit.posterior, "(no vote)"
        while name in posterior.classes:
            name = f"({name})"
        return (*posterior.classes, name)[: posterior.cost.shape[-1]]

    @cached_property
    def counts(self) -> Floats:
        """(L, d, d) The expected number of each source's votes, by true class and vote."""
        scored = self.standard.scored
        return expected_counts(scored.votes, scored.probabilities)

    @cached_property
    def shares(self) -> Floats:
        """P(vote | true class). Given that it votes, unless it is one-sided or abstaining has a column."""
        votes, _, labels, _ = self.standard.scored
        mean, trials = self._expected_shares
        draws = int(np.clip(MOST_CELLS // mean.size, FEWEST_DRAWS, MOST_DRAWS))
        variance = mean * (1 - mean) / (trials + 1)
        for drawn in labels.T[:: labels.shape[1] // draws][:draws]:
            counts = tally(votes.weight, self.counts.shape, votes.source, drawn[votes.item], votes.label)
            items = np.bincount(drawn[: len(votes.items)], minlength=len(votes.classes))
            variance += (self._shares(counts, items)[0] - mean) ** 2 / draws
        worth = np.where(variance > 0, mean * (1 - mean) / np.maximum(variance, 1e-30), trials)
        return np.stack([mean, *wilson(mean, worth)]).astype(np.float32)

    @cached_property
    def costs(self) -> Floats:
        fitted = self._fit.posterior.cost
        return self._recount(fitted, self.shares) if self._recounted.any() else fitted

    @cached_property
    def best_costs(self) -> Floats:
        """The first of `costs`, without the work for its interval."""
        fitted = self._fit.posterior.cost[:1]
        if not self._recounted.any():
            return fitted[0]
        return self._recount(fitted, self._expected_shares[0][None])[0]

    def table(self, sources: Rows | slice = slice(None)) -> pd.DataFrame:
        """`source`, `true`, `voted`, and `cost` and `share` with their intervals."""
        votes, assessable = self.standard.votes, self.standard.assessable[sources, None, None]
        names = [pd.Index(votes.sources)[sources], votes.classes, self.columns]
        table = pd.MultiIndex.from_product(names, names=["source", "true", "voted"]).to_frame(index=False)
        for name, estimate in (("cost", self.costs), ("share", self.shares)):
            for end, cells in zip(_ENDS, estimate, strict=True):
                table[name + end] = np.where(assessable, cells[sources], np.nan).ravel()
        return table

    def cells(self, sources: Rows) -> pd.DataFrame:
        """Their `table`, pooled, with `row`, `column`, how `cheap` a cell is, and the `team`'s share."""
        profiles = self._fit.profiles
        related = np.isin(profiles.family, profiles.family[sources])
        others = np.flatnonzero(self.standard.assessable & ~profiles.one_sided & ~related)
        team = self._pooled(self.shares[:1], others if len(others) else sources)[0]

        table = self.table(sources[:1])
        share, cost = self._pooled(self.shares, sources), self._pooled(self.costs, sources)
        for name, estimate in (("share", share), ("cost", cost)):
            for end, cells in zip(_ENDS, estimate, strict=True):
                table[name + end] = cells.ravel()
        row, column = np.indices(team.shape).reshape(2, -1)
        cheap = odds_for(cost[0], self._fit.posterior.temperature).ravel()
        return table.assign(row=row, column=column, cheap=cheap, team=team.ravel())

    @property
    def _fit(self) -> Consensus:
        return self.standard.calibrated.layer.consensus

    @cached_property
    def _recounted(self) -> Mask:
        """(L,) The sources whose fitted costs mislead, and are replaced by those that give their shares."""
        standard, consensus = self.standard, self.standard.consensus
        if standard.doubted or standard.calibrated.reference:
            return np.ones(len(standard.votes.sources), bool)
        # The fit reads a one-sided source only by when it votes, and leaves its other costs at the prior.
        misread = consensus.profiles.one_sided & consensus.posterior.settings.assumes.profiles
        judged_by_known_labels = standard.assessable & ~consensus.overlap.assessable
        return misread | judged_by_known_labels | standard.tie_breaks.breakers

    def _recount(self, fitted: Floats, shares: Floats) -> Floats:
        """The fitted costs, with those of the `_recounted` sources replaced."""
        cost, rows = fitted.copy(), len(fitted)
        has_abstentions = len(self.columns) > len(self.standard.votes.classes)
        by_cast = self._recounted & self._fit.profiles.one_sided & (not has_abstentions)
        by_share = self._recounted & ~by_cast
        for sources, odds in ((by_share, shares[:, by_share]), (by_cast, self._odds_of_cast(by_cast))):
            ends = costs_for(odds[:rows], self._fit.posterior.temperature)
            cost[:, sources] = (ends[0], ends.min(axis=0), ends.max(axis=0))[:rows]
        return cost

    def _odds_of_cast(self, sources: Mask) -> Floats:
        """For one-sided sources, whose class is then the cheaper, the more often it is given."""
        counts = self.counts[sources] + 0.5
        seen = counts.sum(axis=-1, keepdims=True)
        return np.stack([counts / seen, *wilson(counts / seen, seen)])

    def _pooled(self, cells: Floats, sources: Rows) -> Floats:
        """The mean over these sources, each by its votes on the row's class."""
        seen = self.counts[sources].sum(axis=-1, keepdims=True) + 1e-9
        return (cells[:, sources] * seen).sum(axis=1) / seen.sum(axis=0)

    @cached_property
    def _expected_shares(self) -> tuple[Floats, Floats]:
        items = self.standard.scored.probabilities[: len(self.standard.votes.items)].sum(axis=0)
        return self._shares(self.counts, items)

    def _shares(self, counts: Floats, items: Floats | Counts) -> tuple[Floats, Floats]:
        """The shares, and the number of trials behind each row. `items` has each class's."""
        one_sided = self._fit.profiles.one_sided[:, None, None]
        seen, items = counts.sum(axis=-1, keepdims=True), np.maximum(items, 1e-9)[:, None]
        prior = np.where(one_sided, 0, PRIOR_VOTES)
        cast = (counts + prior * self._fit.response) / np.maximum(seen + prior, 1e-9)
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
