"""One question's agreement: every measure, and alpha by class, source, group and slice. It needs no fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement, compress

import numpy as np
import pandas as pd

from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.groups.slices import sliced
from eotdash.arrays import Codes, Floats, Mask
from eotdash.errors import InputError
from eotdash.tally.agreement import coefficients
from eotdash.tally.agreement.coefficients import LEVEL, NO_VOTES, Figure, alpha, cohen, fleiss, gwet, raw
from eotdash.tally.agreement.distances import NOMINAL, Distance, Linear, by_value
from eotdash.tally.agreement.intraclass import intraclass
from eotdash.tally.agreement.overall import busiest
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.agreement.pairs import pair_tables
from eotdash.tally.agreement.scores import unrounded
from eotdash.tally.sources.profiles import profile
from eotdash.votes import Roster, Votes

MOST_SOURCES, MOST_GROUPS = 20, 8
"""Pairs are formed among only so many, those with the most votes: more would not fit in a picture."""
NO_GROUP = "(no group)"
_MOVES_THE_RANKS = 1 / (MOST_SOURCES + 1)
"""Leaving out a source with less of the votes than this hardly moves the grades' ranks."""
_FIGURES = {"items": int, "raw_agreement": float, "alpha": float, "low": float, "high": float}


@dataclass(frozen=True, eq=False)
class Study:
    """How far one question's sources agree.

    In its tables `alpha` is ordinal on a scale, and `items` are those with two or more sources. Where scores
    were rounded to grades, whatever goes by distance uses the scores, and whatever counts matches the grades.
    """

    votes: Votes
    level: float = LEVEL

    def __post_init__(self) -> None:
        if not 0.5 <= self.level < 1:
            raise InputError(f"An interval's level is from 0.5 to below 1, such as 0.95, not {self.level:g}.")

    @cached_property
    def pairing(self) -> Pairing:
        return Pairing(self.votes)

    @cached_property
    def exact(self) -> Pairing:
        """The pairing of the scores as they were given. With no scores, it is `pairing` itself."""
        scores = unrounded(self.votes)
        return self.pairing if scores is self.votes else Pairing(scores)

    @property
    def has_scores(self) -> bool:
        return self.exact is not self.pairing

    @property
    def items(self) -> int:
        return int(self.pairing.shared.sum())

    @cached_property
    def items_shared(self) -> Floats:
        """(L,) How many items each source shares with another."""
        return np.bincount(self.votes.source, self._paired_weight, len(self.votes.sources)).astype(float)

    @cached_property
    def compared(self) -> tuple[str, ...]:
        """The sources that share an item with another. Nothing is known of the rest's agreement."""
        return tuple(compress(self.votes.sources, self.items_shared > 0))

    @cached_property
    def divide(self) -> Divide | None:
        camps = profile(self.votes).camps
        return Divide(self.votes, camps) if camps else None

    @property
    def on_a_scale(self) -> bool:
        return self.votes.question.ordered

    @property
    def lead(self) -> str:
        """The name of the measure that suits the votes."""
        if self.on_a_scale:
            return "alpha_ordinal"
        return "cohen_kappa" if len(self.compared) == 2 else "alpha_nominal"

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Every measure that applies, by name."""
        pairing, exact, level = self.pairing, self.exact, self.level
        found = {"raw_agreement": raw(pairing, level), "alpha_nominal": alpha(pairing, NOMINAL, level)}
        nominal = self._kappas(pairing, NOMINAL, "") | {"gwet_ac1": gwet(pairing, NOMINAL, level)}
        if not self.on_a_scale:
            return found | nominal
        quadratic = by_value(exact.votes.question)
        found["alpha_ordinal"] = alpha(exact, exact.usual_distance, level)
        found["alpha_interval"] = alpha(exact, quadratic, level)
        found |= nominal
        found |= self._kappas(exact, quadratic, "_weighted")
        found |= self._kappas(exact, Linear(exact.votes.question.positions), "_linear")
        found["gwet_ac2"] = gwet(exact, quadratic, level)
        return found | intraclass(exact.votes, level)

    @property
    def measures(self) -> pd.DataFrame:
        rows = [(name, *figure) for name, figure in self.figures.items()]
        return pd.DataFrame(rows, columns=["measure", *Figure._fields])

    @cached_property
    def in_reference(self) -> "Study | None":
        """The study of the reference alone, where it has two members and there are other sources."""
        members = self.votes.roster.in_reference
        return self.among(members) if members.sum() > 1 else None

    def among(self, sources: Mask) -> "Study":
        """The study of these (L,) sources alone."""
        return replace(self, votes=self.votes.select(sources[self.votes.source]))

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Each class against the rest. `raw_agreement` is how often a vote for it is seconded."""
        given, seconded = self.pairing.given, self.pairing.coincidences().diagonal()
        table = {
            "class": self.votes.classes,
            "votes": np.rint(given).astype(int),
            "raw_agreement": seconded / np.where(given > NO_VOTES, given, np.nan),
        }
        figures = pd.DataFrame(coefficients.alpha_of_each_class(self.pairing, self.level))
        return pd.DataFrame(table).join(figures.rename(columns={"value": "alpha"}))

    @cached_property
    def sources(self) -> pd.DataFrame:
        """Alpha without each source, highest first, and the `change` that leaving it out makes."""
        votes, items = self.votes, self.items_shared
        opposed = np.bincount(votes.source, self._paired_weight * self.pairing.opposed, len(items))
        table = pd.DataFrame({"source": votes.sources})
        if votes.roster.groups:
            table["group"] = self.group_of
        table["items"] = np.rint(items).astype(int)
        table["raw_agreement"] = 1 - opposed / np.where(items, items, np.nan)
        table["alpha_without"] = self._alpha_without_each()
        table["change"] = table["alpha_without"] - self.alpha.value
        return table.sort_values(["change", "source"], ascending=[False, True], ignore_index=True)

    @cached_property
    def alpha(self) -> Figure:
        """The usual one: ordinal on a scale, and otherwise nominal."""
        return alpha(self.exact, self.exact.usual_distance, self.level)

    @cached_property
    def group_of(self) -> list[str]:
        """Each source's group."""
        return [self.votes.roster.groups.get(name, NO_GROUP) for name in self.votes.sources]

    @cached_property
    def busiest(self) -> tuple[str, ...]:
        """The sources whose pairs are shown, group by group."""
        of_compared = self.votes.select(self.items_shared[self.votes.source] > 0)
        names = busiest(of_compared, min(len(self.compared), MOST_SOURCES))
        return tuple(sorted(names, key=lambda name: self.votes.roster.groups.get(name, NO_GROUP)))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Cohen's `kappa`, with quadratic weights on a scale, for each two of the busiest that meet."""
        tables = pair_tables(self.votes, self.busiest)
        exact = pair_tables(self.exact.votes, self.busiest) if self.has_scores else tables
        distance = by_value(self.exact.votes.question)
        rows = []
        for pair, table in tables.items():
            items = table.data.sum()
            kappa = cohen(exact[pair], distance, self.level)
            rows.append((*pair, round(items), table.diagonal().sum() / items, *kappa))
        return pd.DataFrame(rows, columns=["source", "other", *_FIGURES]).rename(columns={"alpha": "kappa"})

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Agreement within each group, where `other` is the group itself, and between each two."""
        if not self.votes.roster.groups:
            return self._table(["group", "other"], [])
        codes, names = pd.factorize(pd.Index(self.group_of), sort=True)
        group: Codes = codes.astype(np.int32)[self.votes.source]
        # Taken as one source, a group's votes are paired only with the other group's.
        merged = replace(self.votes, roster=Roster.named(names), source=group)
        parts = []
        for one, other in combinations_with_replacement(busiest(merged, MOST_GROUPS), 2):
            theirs = np.isin(group, names.get_indexer(pd.Index([one, other])))
            votes = self.votes if one == other else merged
            parts.append(self._row([one, other], votes.select(theirs)))
        return self._table(["group", "other"], parts)

    def slices(self, column: str) -> pd.DataFrame:
        """Agreement for each value of an item column."""
        return self._table(["slice"], [self._row([name], part) for name, part in sliced(self.votes, column)])

    @cached_property
    def overall(self) -> pd.DataFrame:
        """One row, with the columns of a breakdown."""
        return self._table([], [self._row([], self.votes)])

    @cached_property
    def _paired_weight(self) -> Floats:
        """Each vote's weight, or 0 if no other source voted on its item."""
        return np.where(self.pairing.shared[self.votes.item], self.votes.weight, 0)

    def _kappas(self, pairing: Pairing, distance: Distance, suffix: str) -> dict[str, Figure]:
        found = {f"fleiss_kappa{suffix}": fleiss(pairing, distance, self.level)}
        if len(self.compared) == 2:
            (table,) = pair_tables(pairing.votes, self.compared).values()
            found[f"cohen_kappa{suffix}"] = cohen(table, distance, self.level)
        return found

    def _alpha_without_each(self) -> Floats:
        without = coefficients.alpha_without_each(self.exact, self.exact.usual_distance)
        if not self.on_a_scale:
            return without
        # That took the grades' ranks as fixed.
        votes = self.exact.votes
        for code in np.flatnonzero(self.items_shared > _MOVES_THE_RANKS * self.items_shared.sum()):
            rest = Pairing(votes.select(votes.source != code))
            without[code] = alpha(rest, rest.usual_distance).value
        return without

    def _row(self, names: list[str], votes: Votes) -> tuple[object, ...]:
        part = replace(self, votes=votes)
        return (*names, part.items, raw(part.pairing).value, *part.alpha)

    def _table(self, keys: list[str], rows: Iterable[tuple[object, ...]]) -> pd.DataFrame:
        return pd.DataFrame(list(rows), columns=[*keys, *_FIGURES]).astype(_FIGURES)
