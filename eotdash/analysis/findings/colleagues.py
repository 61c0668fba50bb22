"""How each source's colleagues did on the very same items. Nobody is blamed for doing likewise."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eotdash.analysis.findings.checks import Checks
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.counting import tally, voices
from eotdash.tally.enough import ENOUGH_ITEMS


class Gap(NamedTuple):
    """A difference for each source, with its standard error. Both are NaN where too few votes show it."""

    value: Floats
    error: Floats

    @property
    def z(self) -> Floats:
        return self.value / self.error


def agreement(checks: Checks) -> Floats:
    """For each vote, how far it matches its given class, or else the plain majority of its item and league.

    The fit weighs a source by its record, and hard items lower that record. Here all weigh the same, so equal
    sources come out equal whatever their work.
    """
    votes, question = checks.votes, checks.votes.question
    leagues = checks.league.max(initial=0) + 1
    case = votes.item * np.int64(leagues) + checks.league[votes.source]
    weight = votes.weight / _voice_sizes(checks)
    counts = tally(weight, (len(votes.classes), len(votes.items) * leagues), votes.label, case).T
    with_the_majority = (question.majority(counts) @ question.match)[case, votes.label]
    return np.where(checks.given, question.match[checks.others, votes.label], with_the_majority)


def _voice_sizes(checks: Checks) -> Floats:
    """For each vote, how many of its source's family voted on the item."""
    return np.bincount(checks.voice, checks.votes.weight).astype(float)[checks.voice]


@dataclass(frozen=True, eq=False)
class Colleagues:
    """The others of a source's league, without its copies, one-sided rules and tie-breakers."""

    checks: Checks
    left_out: Mask
    """(L,) More sources that are nobody's colleagues."""

    @cached_property
    def sources(self) -> Mask:
        """(L,) Those that count as colleagues."""
        return ~(self.left_out | self.checks.profiles.one_sided | self.checks.breaks_ties)

    def table(self, source: int) -> Floats:
        """(d, d) The table of an average colleague on this source's items, like `Checks.table`."""
        checks, votes = self.checks, self.checks.votes
        items, (in_order, starts) = checks.items_of(source), self._by_item
        sizes = starts[items + 1] - starts[items]
        item = np.repeat(np.arange(len(items)), sizes)
        rows = in_order[np.arange(len(item)) + (starts[items] - (sizes.cumsum() - sizes))[item]]

        family, other = checks.profiles.family, votes.source[rows]
        is_colleague = (family[other] != family[source]) & (checks.league[other] == checks.league[source])
        rows, item = rows[is_colleague], item[is_colleague]
        weight = votes.weight[rows] / np.bincount(item, votes.weight[rows])[item]
        checked, classes = checks.checked[rows], len(votes.classes)
        cells = checks.others[rows[checked]], votes.label[rows[checked]]
        return tally(weight[checked], (classes, classes), *cells)

    @cached_property
    def lead(self) -> Floats:
        """For each vote, its `agreement` less its colleagues'. NaN where nothing tells them apart."""
        return self._leads_within(np.ones(len(self.checks.votes), bool))[0]

    @cached_property
    def overall(self) -> Gap:
        """Each source's mean lead."""
        return self._mean_lead(np.ones(len(self.checks.votes), bool))

    def change(self, before: Mask, after: Mask) -> Gap:
        """How each source's lead differs between two sets of the votes."""
        first, second = self._mean_lead(before), self._mean_lead(after)
        change = second.value - first.value
        compared = ~np.isnan(change)
        if compared.sum() > 2:
            # One colleague's change moves everyone else's lead the other way.
            beyond_the_usual = change - np.median(change[compared])
            change = np.median([change, beyond_the_usual, np.zeros_like(change)], axis=0)
        return Gap(change, np.hypot(first.error, second.error))

    def mostly_paired(self, rows: Rows) -> bool:
        """Whether most of these votes have too few colleagues to show how hard their items were."""
        return bool(2 * np.count_nonzero(self._company.voices[rows] < 2) > len(rows))

    def _mean_lead(self, part: Mask) -> Gap:
        lead, doubt = self._leads_within(part)
        votes, counted = self.checks.votes, part & ~np.isnan(lead)
        source, weight, lead = votes.source[counted], votes.weight[counted], lead[counted]

        def total(values: Floats | float) -> Floats:
            return np.bincount(source, weight * values, len(votes.sources)).astype(float)

        items = np.where(total(1.0) >= ENOUGH_ITEMS, total(1.0), np.nan)
        mean = total(lead) / items
        # One imagined miss keeps a spotless record from looking certain.
        squares = total(lead**2 + doubt[counted]) - items * mean**2 + 1
        return Gap(mean, np.sqrt(squares) / items)

    def _leads_within(self, part: Mask) -> tuple[Floats, Floats]:
        """Each vote's lead, and what an uncertain baseline adds to its variance.

        Two who disagree on an item are level there. Each is then set beside how its partner does with others,
        within this part of the votes. A lone vote on a known label is set beside others' lone votes.
        """
        checks, company = self.checks, self._company
        baseline = np.where(checks.given | (company.voices > 1), company.agreement, np.nan)
        doubt = np.zeros(len(baseline))
        paired = (company.voices == 1) & ~checks.given
        alone = (company.voices == 0) & checks.given
        for kind, partner in ((paired, company.partner), (alone, None)):
            rows = np.flatnonzero(kind & part & self._heard)
            if len(rows):
                baseline[rows], doubt[rows] = self._elsewhere(rows, partner)
        return self.agreement - baseline, doubt

    def _elsewhere(self, rows: Rows, partner: Codes | None) -> tuple[Floats, Floats]:
        """For each of these votes, the mean agreement of its partner, or else of anyone, on the rest."""
        source, agreed = self.checks.votes.source[rows], self.agreement[rows]
        # Each vote is in a pool, and asks for the mean of one without the votes of its `own` source or pair.
        pool = asked = np.zeros_like(source)
        own: Rows = source
        if partner is not None:
            pool, asked, own = source, partner[rows], voices(source, partner[rows])
        sources = len(self.checks.votes.sources)
        together = np.bincount(own)[own]
        items = np.bincount(pool, minlength=sources)[asked] - together
        total = np.bincount(pool, agreed, sources)[asked] - np.bincount(own, agreed)[own]
        items = np.where(items >= ENOUGH_ITEMS, items, np.nan)
        return total / items, agreed.var() * together / items

    @cached_property
    def agreement(self) -> Floats:
        return agreement(self.checks)

    @cached_property
    def _heard(self) -> Mask:
        """For each vote, whether it is a colleague's."""
        return self.sources[self.checks.votes.source]

    @cached_property
    def _by_item(self) -> tuple[Rows, Rows]:
        """The colleagues' votes, item by item, and (N + 1,) where each item's start."""
        votes, rows = self.checks.votes, np.flatnonzero(self._heard)
        cells = np.ones(len(rows), bool), (votes.item[rows], rows)
        table = sparse.csr_array(cells, (len(votes.items), len(votes)))
        return table.indices, table.indptr

    @cached_property
    def _company(self) -> "_Company":
        checks, votes = self.checks, self.checks.votes
        case = votes.item * np.int64(checks.league.max(initial=0) + 1) + checks.league[votes.source]
        voice = checks.voice
        weight = np.where(self._heard, votes.weight / _voice_sizes(checks), 0)

        def of_the_others(values: Floats | Rows | float) -> Floats:
            by_all, own = np.bincount(case, weight * values), np.bincount(voice, weight * values)
            return (by_all[case] - own[voice]).astype(float)

        count = of_the_others(1.0).round()
        mean = of_the_others(self.agreement) / np.where(count > 0, count, np.nan)
        partner = np.where(count == 1, of_the_others(votes.source).round(), 0).astype(np.int32)
        # A tie-breaker is no colleague, but its vote does tell the two before it apart.
        refereed = (count == 1) & checks.breaks_ties.any()
        return _Company(np.where(refereed, 2, count), mean, partner)


class _Company(NamedTuple):
    """For each vote, its colleagues on the item."""

    voices: Floats
    agreement: Floats
    """Their mean. NaN where there are none."""
    partner: Codes
    """The source, where there is just one."""
