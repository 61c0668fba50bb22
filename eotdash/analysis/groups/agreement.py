"""One question's agreement: every measure, and alpha by class, source, group and slice. It needs no fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import numpy as np
import pandas as pd
from scipy import sparse

from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.groups.slices import sliced
from eotdash.errors import InputError
from eotdash.tally.agreement import coefficients
from eotdash.tally.agreement.coefficients import LEVEL, Figure, alpha, cohen, fleiss, gwet, raw
from eotdash.tally.agreement.intraclass import intraclass
from eotdash.tally.agreement.overall import busiest
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.sources.profiles import profile
from eotdash.votes import Roster, Votes

MOST_SOURCES, MOST_GROUPS = 20, 8
"""Pairs are formed among only so many, those with the most votes."""
NO_GROUP = "(no group)"
_FIGURES = {"items": int, "raw_agreement": float, "alpha": float, "low": float, "high": float}


@dataclass(frozen=True, eq=False)
class Study:
    """In its tables `alpha` is ordinal on a scale, and `items` are those with two or more sources."""

    votes: Votes
    level: float = LEVEL

    def __post_init__(self) -> None:
        if not 0.5 <= self.level < 1:
            raise InputError(f"An interval's level is from 0.5 to below 1, such as 0.95, not {self.level:g}.")

    @cached_property
    def pairing(self) -> Pairing:
        return Pairing(self.votes)

    @property
    def items(self) -> int:
        return int(self.pairing.shared.sum())

    @cached_property
    def voting(self) -> int:
        """The sources that cast a vote."""
        return int(np.count_nonzero(np.bincount(self.votes.source)))

    @cached_property
    def divide(self) -> Divide | None:
        camps = profile(self.votes).camps
        return Divide(self.votes, camps) if camps else None

    @property
    def lead(self) -> str:
        """The measure that suits the votes."""
        if self.votes.question.ordered:
            return "alpha_ordinal"
        return "cohen_kappa" if self.voting == 2 else "alpha_nominal"

    @cached_property
    def figures(self) -> dict[str, Figure]:
        votes, pairing, level = self.votes, self.pairing, self.level
        found = {"raw_agreement": raw(pairing, level), "alpha_nominal": alpha(pairing, None, level)}
        if votes.question.ordered:
            found["alpha_ordinal"] = alpha(pairing, pairing.usual_scores(), level)
            found["alpha_interval"] = alpha(pairing, votes.question.grades, level)
        for scores in (None, votes.question.grades)[: 1 + votes.question.ordered]:
            weighted = "" if scores is None else "_weighted"
            found[f"fleiss_kappa{weighted}"] = fleiss(pairing, scores, level)
            if self.voting == 2:
                table = self._tables.get(self.busiest, np.zeros((1, 1)))
                found[f"cohen_kappa{weighted}"] = cohen(table, scores, level)
            found["gwet_ac2" if weighted else "gwet_ac1"] = gwet(pairing, scores, level)
        return found | (intraclass(votes, level) if votes.question.ordered else {})

    @property
    def measures(self) -> pd.DataFrame:
        rows = [(name, *figure) for name, figure in self.figures.items()]
        return pd.DataFrame(rows, columns=["measure", *Figure._fields])

    @cached_property
    def in_reference(self) -> "Study | None":
        """The same for the reference alone, where it has two members and there are other sources."""
        members = self.votes.roster.in_reference
        if not 1 < members.sum() < len(members):
            return None
        return replace(self, votes=self.votes.select(members[self.votes.source]))

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Each class against the rest. `raw_agreement` is how often a vote for it is seconded."""
        pairs = self.pairing.coincidences()
        given = pairs.sum(axis=1)
        table = {
            "class": self.votes.classes,
            "votes": np.rint(given).astype(int),
            "raw_agreement": pairs.diagonal() / np.where(given > 1e-9, given, np.nan),
        }
        figures = coefficients.alpha_of_each_class(self.pairing, self.level)
        return pd.DataFrame(table).join(pd.DataFrame(figures).rename(columns={"value": "alpha"}))

    @cached_property
    def sources(self) -> pd.DataFrame:
        """Alpha without each source, highest first, and the `change` that leaving it out makes."""
        votes, pairing, scores = self.votes, self.pairing, self.pairing.usual_scores()
        without = coefficients.alpha_without_each(pairing, scores)
        paired = votes.weight * pairing.shared[votes.item]
        items = np.bincount(votes.source, paired, len(without))
        opposed = np.bincount(
            votes.source, paired * pairing.apart * pairing.per_other[votes.item], len(without)
        )
        # That took the grades' ranks as fixed. Only a source with a large part of the votes moves them.
        for code in np.flatnonzero(votes.question.ordered * items > items.sum() / (MOST_SOURCES + 1)):
            rest = Pairing(votes.select(votes.source != code))
            without[code] = alpha(rest, rest.usual_scores()).value
        table = {
            "source": votes.sources,
            **({"group": self.group_of} if votes.roster.groups else {}),
            "items": np.rint(items).astype(int),
            "raw_agreement": 1 - opposed / np.where(items, items, np.nan),
            "alpha_without": without,
            "change": without - alpha(pairing, scores).value,
        }
        return pd.DataFrame(table).sort_values(
            ["change", "source"], ascending=[False, True], ignore_index=True
        )

    @cached_property
    def group_of(self) -> list[str]:
        return [self.votes.roster.groups.get(name, NO_GROUP) for name in self.votes.sources]

    @cached_property
    def busiest(self) -> tuple[str, ...]:
        """The sources whose pairs are shown, group by group."""
        names = busiest(self.votes, min(self.voting, MOST_SOURCES))
        return tuple(sorted(names, key=lambda name: self.votes.roster.groups.get(name, NO_GROUP)))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Cohen's `kappa`, weighted on a scale, for each pair of the busiest that shares an item."""
        scores = self.votes.question.grades if self.votes.question.ordered else None
        rows = [
            (*pair, round(table.sum()), table.trace() / table.sum(), *cohen(table, scores, self.level))
            for pair, table in self._tables.items()
        ]
        return pd.DataFrame(rows, columns=["source", "other", *_FIGURES]).rename(columns={"alpha": "kappa"})

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Within each group, where `other` is the group itself, and between each two."""
        codes, names = pd.factorize(pd.Index(self.group_of), sort=True)
        group = codes.astype(np.int32)[self.votes.source]
        # Taken as one source, a group's votes are paired only with the other group's.
        merged = replace(self.votes, roster=Roster.named(names), source=group)
        largest = (
            names.get_indexer(pd.Index(busiest(merged, MOST_GROUPS))) if self.votes.roster.groups else ()
        )
        parts = (
            (
                names[[one, other]],
                (self.votes if one == other else merged).select(np.isin(group, (one, other))),
            )
            for one, other in combinations_with_replacement(largest, 2)
        )
        return self._table(["group", "other"], parts)

    def slices(self, column: str) -> pd.DataFrame:
        return self._table(["slice"], (([name], part) for name, part in sliced(self.votes, column)))

    @cached_property
    def overall(self) -> pd.DataFrame:
        """One row, with the columns of a breakdown."""
        return self._table([], [((), self.votes)])

    def _table(self, keys: list[str], parts: Iterable[tuple[Iterable[str], Votes]]) -> pd.DataFrame:
        rows = []
        for names, votes in parts:
            pairing = Pairing(votes)
            figure = alpha(pairing, pairing.usual_scores(), self.level)
            rows.append((*names, pairing.shared.sum(), raw(pairing).value, *figure))
        return pd.DataFrame(rows, columns=[*keys, *_FIGURES]).astype(_FIGURES)

    @cached_property
    def _tables(self) -> dict[tuple[str, ...], np.ndarray]:
        """For each pair that shares an item, the (d, d) table of their classes."""
        votes, classes = self.votes, len(self.votes.classes)
        place = pd.Index(self.busiest, dtype="str").get_indexer(pd.Index(votes.sources))[votes.source]
        cells = votes.item[place >= 0], (place * classes + votes.label)[place >= 0]
        shape = len(votes.items), len(self.busiest) * classes
        chosen = sparse.csr_array((votes.weight[place >= 0], cells), shape)
        both = (chosen.T @ chosen).toarray().reshape(len(self.busiest), classes, len(self.busiest), classes)
        return {
            (self.busiest[one], self.busiest[other]): both[one, :, other]
            for one, other in combinations(range(len(self.busiest)), 2)
            if both[one, :, other].any()
        }
