"""What a sound source's table of checked votes would look like, in each source's place."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eotdash.analysis.findings.checks import Checks, rates
from eotdash.analysis.findings.colleagues import Colleagues
from eotdash.arrays import Floats

BORROWED_VOTES = 5
"""What the rates on all the items are worth in each class, beside the colleagues' votes on a source's own."""


@dataclass(frozen=True, eq=False)
class TeamRates:
    """Each table is (d, d) counts, like `Checks.table`, without the source's own votes and its copies'."""

    colleagues: Colleagues
    _on_same_items: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)

    def everywhere(self, source: int) -> Floats:
        """Its colleagues' votes on all their items."""
        return (
            self._by_league[self._checks.league[source]]
            - self._by_family[self._checks.profiles.family[source]]
        )

    def all_everywhere(self) -> Floats:
        """(L, d, d) The same for every source."""
        return self._by_league[self._checks.league] - self._by_family[self._checks.profiles.family]

    def on_same_items(self, source: int) -> Floats:
        """An average colleague's votes on this source's items."""
        if source not in self._on_same_items:
            borrowed = BORROWED_VOTES * rates(self.everywhere(source))
            self._on_same_items[source] = self.colleagues.table(source) + borrowed
        return self._on_same_items[source]

    def excusable(self, source: int) -> Floats:
        """(d, d) The rate of each mistake that needs no explaining: the higher of the two."""
        return np.maximum(rates(self.everywhere(source)), rates(self.on_same_items(source)))

    @property
    def _checks(self) -> Checks:
        return self.colleagues.checks

    @cached_property
    def _by_league(self) -> Floats:
        return self._summed(self._checks.league)

    @cached_property
    def _by_family(self) -> Floats:
        return self._summed(self._checks.profiles.family)

    def _summed(self, group: np.ndarray) -> Floats:
        table, counted = self._checks.table, self.colleagues.sources
        sums = np.zeros((group.max() + 1, *table.shape[1:]))
        np.add.at(sums, group[counted], table[counted])
        return sums
