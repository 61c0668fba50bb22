"""What divides the camps. It needs no fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import class_names
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.sides import Sides
from eotdash.tally.binomial import p_value
from eotdash.tally.counting import crosstab
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.majority import sole_leader, vote_counts
from eotdash.tally.sources.camps import Camps
from eotdash.votes import UNKNOWN, Votes

MOST_DRAWN, MOST_DRAWN_BETWEEN = 15, 5
"""Of each camp's sources, and of those in neither."""
BY_LUCK = 0.01
"""A few known labels settle it if they side with one camp so much more than coins would."""


@dataclass(frozen=True, eq=False)
class Divide:
    votes: Votes
    camps: Camps

    @cached_property
    def members(self) -> list[list[str]]:
        return self.camps.names(self.votes.sources)

    @cached_property
    def titles(self) -> list[str]:
        """Where each camp is one of the user's groups, it goes by that name."""
        first, second = ({self.votes.roster.groups.get(name) for name in camp} for camp in self.members)
        if len(first) == len(second) == 1 and first != second and None not in first | second:
            return [str(*first), str(*second)]
        return ["camp 1", "camp 2"]

    @cached_property
    def counts(self) -> list[Floats]:
        """Each camp's (N, d) votes."""
        side = self.camps.member[self.votes.source]
        return [vote_counts(self.votes.select(side == camp)) for camp in range(len(self.camps))]

    @cached_property
    def labels(self) -> Codes:
        """(camps, N) Each camp's own majority, or UNKNOWN."""
        majority = self.votes.question.majority
        found = [np.where(each.any(axis=1), sole_leader(majority(each)), UNKNOWN) for each in self.counts]
        return np.array(found, np.int32)

    @cached_property
    def compared(self) -> Mask:
        """(N,) The items on which both camps have a label."""
        return np.asarray((self.labels != UNKNOWN).all(axis=0))

    @cached_property
    def items(self) -> Rows:
        """Where their labels differ, the sharpest first."""
        rows = np.flatnonzero(self.compared & (self.labels[0] != self.labels[1]))
        one, other = (each[rows] / each[rows].sum(axis=1, keepdims=True) for each in self.counts)
        apart = ((one @ self.votes.question.distance) * other).sum(axis=1)
        return rows[np.argsort(-apart, kind="stable")]

    @cached_property
    def settled(self) -> bool:
        """Whether a reference, or known labels for the items that divide them, say who is right."""
        if self.votes.roster.in_reference.any():
            return True
        known = self.votes.known.labels[self.items]
        borne_out = (self.labels[:, self.items] == known).sum(axis=1)
        is_one_sided = p_value(borne_out.max(), borne_out.sum(), 0.5) < BY_LUCK
        return is_one_sided or np.count_nonzero(known != UNKNOWN) >= np.clip(len(self.items), 1, ENOUGH_ITEMS)

    @cached_property
    def classes(self) -> list[tuple[str, str, int]]:
        """The first camp's label, the second's, and on how many items. The commonest comes first."""
        names = self.votes.classes
        table = crosstab((len(names), len(names)), *self.labels[:, self.items])
        cells = sorted(np.argwhere(table).tolist(), key=lambda cell: -table[*cell])
        return [(names[one], names[other], int(table[one, other])) for one, other in cells]

    def source_columns(self) -> dict[str, pd.Series]:
        """For sources.csv."""
        return {"camp": pd.Series(self.camps.member + 1, dtype="Int64").replace(0, pd.NA)}

    def label_columns(self, rows: Rows | slice = slice(None)) -> dict[str, pd.Index]:
        """For labels.csv."""
        numbered = enumerate(self.labels, 1)
        return {f"camp_{number}": class_names(each[rows], self.votes.classes) for number, each in numbered}

    def table(self, rows: Rows | slice = slice(None)) -> pd.DataFrame:
        """`item`, each camp's label, and any `text`."""
        items = self.votes.items
        table = pd.DataFrame({"item": pd.Index(items.names, dtype="str")[rows], **self.label_columns(rows)})
        if "text" in items.columns:
            table["text"] = items.columns["text"].to_numpy()[rows]
        return table

    def pairs(self) -> pd.DataFrame:
        """Kappa for the busiest sources, in an order that puts those who side together next to each other."""
        camp = self.camps.member
        busiest = np.argsort(-np.bincount(self.votes.source, minlength=len(camp)), kind="stable")
        parts = (0, MOST_DRAWN), (UNKNOWN, MOST_DRAWN_BETWEEN), (1, MOST_DRAWN)
        sides = [busiest[camp[busiest] == number][:most] for number, most in parts]
        drawn = np.concatenate(sides)

        kappa, shared = Sides(self.votes).pair_kappa(drawn)
        kappa[shared < ENOUGH_ITEMS] = np.nan
        np.fill_diagonal(kappa, np.nan)
        with_camp = [pd.DataFrame(kappa[:, camp[drawn] == number]).mean(axis=1) for number in (0, 1)]
        leaning = (with_camp[1] - with_camp[0]).fillna(0)
        order = np.lexsort((leaning, np.repeat(range(len(sides)), [len(side) for side in sides])))

        names = [self.votes.sources[each] for each in drawn[order]]
        table = pd.MultiIndex.from_product([names, names], names=["source", "other"]).to_frame(index=False)
        return table.assign(
            kappa=kappa[np.ix_(order, order)].ravel(), camp=camp[drawn[order]].repeat(len(names))
        )
