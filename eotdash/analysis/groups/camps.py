"""What divides the camps. It needs no fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import class_names
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.sides import Sides
from eotdash.tally.counting import crosstab
from eotdash.tally.majority import sole_leader, vote_counts
from eotdash.tally.overlap import ENOUGH_OVERLAP
from eotdash.tally.sources.camps import Camps
from eotdash.votes import UNKNOWN, Votes

MOST_DRAWN = 15
"""Of each camp's sources."""


@dataclass(frozen=True, eq=False)
class Divide:
    votes: Votes
    camps: Camps

    @cached_property
    def members(self) -> list[list[str]]:
        return self.camps.names(self.votes.sources)

    @cached_property
    def titles(self) -> list[str]:
        """A camp that is one of the user's groups goes by its name."""
        groups = [{self.votes.roster.groups.get(name) for name in camp} for camp in self.members]
        named = all(len(each) == 1 and None not in each for each in groups) and groups[0] != groups[1]
        return [str(*each) if named else f"camp {number}" for number, each in enumerate(groups, 1)]

    @cached_property
    def counts(self) -> list[Floats]:
        side = self.camps.member[self.votes.source]
        return [vote_counts(self.votes.select(side == camp)) for camp in range(len(self.camps))]

    @cached_property
    def labels(self) -> Codes:
        """(camps, N) Each camp's own majority, or UNKNOWN."""
        found = [
            np.where(each.any(axis=1), sole_leader(self.votes.question.majority(each)), UNKNOWN)
            for each in self.counts
        ]
        return np.array(found, np.int32)

    @cached_property
    def compared(self) -> Mask:
        return np.asarray((self.labels != UNKNOWN).all(axis=0))

    @cached_property
    def items(self) -> Rows:
        """Where their labels differ, the sharpest first."""
        rows = np.flatnonzero(self.compared & (self.labels[0] != self.labels[1]))
        one, other = (each[rows] / each[rows].sum(axis=1, keepdims=True) for each in self.counts)
        return rows[np.argsort(-((one @ self.votes.question.distance) * other).sum(axis=1), kind="stable")]

    @property
    def settled(self) -> bool:
        """Whether a reference, or known labels, say who is right."""
        known = (self.votes.known.labels[self.items] != UNKNOWN).sum()
        return bool(
            self.votes.roster.in_reference.any() or known >= min(ENOUGH_OVERLAP, max(len(self.items), 1))
        )

    @cached_property
    def classes(self) -> list[tuple[str, str, int]]:
        """The first camp's label, the second's, and on how many items. The commonest comes first."""
        names = self.votes.classes
        table = crosstab((len(names), len(names)), *self.labels[:, self.items])
        cells = sorted(np.argwhere(table).tolist(), key=lambda cell: -table[*cell])
        return [(names[one], names[other], int(table[one, other])) for one, other in cells]

    def label_columns(self, rows: Rows | slice = slice(None)) -> dict[str, pd.Index]:
        return {
            f"camp_{number}": class_names(each[rows], self.votes.classes)
            for number, each in enumerate(self.labels, 1)
        }

    def table(self, rows: Rows | slice = slice(None)) -> pd.DataFrame:
        """`item`, each camp's label, and any `text`."""
        text = {
            name: each.to_numpy()[rows] for name, each in self.votes.items.columns.filter(["text"]).items()
        }
        return pd.DataFrame(
            {"item": pd.Index(self.votes.items.names, dtype="str")[rows], **self.label_columns(rows), **text}
        )

    def pairs(self) -> pd.DataFrame:
        """Kappa for the busiest sources, in an order that puts those who side together next to each other."""
        cast, camp = np.bincount(self.votes.source, minlength=len(self.votes.sources)), self.camps.member
        busiest = np.argsort(-cast, kind="stable")
        sides = [
            busiest[camp[busiest] == number][: MOST_DRAWN if number != UNKNOWN else 5]
            for number in (0, UNKNOWN, 1)
        ]
        drawn = np.concatenate(sides)
        kappa, shared = Sides(self.votes).pair_kappa(drawn)
        kappa = np.where((shared >= ENOUGH_OVERLAP) & ~np.eye(len(drawn), dtype=bool), kappa, np.nan)
        frame = pd.DataFrame(kappa)
        pull = frame.loc[:, camp[drawn] == 1].mean(axis=1) - frame.loc[:, camp[drawn] == 0].mean(axis=1)
        order = np.lexsort((pull.fillna(0), np.repeat(range(3), list(map(len, sides)))))
        names = [self.votes.sources[each] for each in drawn[order]]
        table = pd.MultiIndex.from_product([names, names], names=["source", "other"]).to_frame(index=False)
        return table.assign(
            kappa=kappa[np.ix_(order, order)].ravel(), camp=np.repeat(camp[drawn][order], len(names))
        )
