"""Whether a candidate finds the rare classes about as well as a member does.

The published test counts items. A source that misses every one of a rare class loses so few of them that it
stays within the margin, though those items are often the reason for the labelling.

To *find* a class is to give it where a member did. A member finds it where another member did.
"""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stand_ins import evidence
from eotdash.analysis.groups.stand_ins.evidence import FEWEST_CASES, Hurdle
from eotdash.analysis.groups.stand_ins.panel import Panel
from eotdash.arrays import Codes, Mask
from eotdash.tally.agreement.pairing import Pairing
from eotdash.votes import UNKNOWN, Question, Votes

RARE = 0.25
"""A class with less of the members' votes could be missed altogether, within the usual margins."""
MISSES = "misses a rare class"
_FAR_WORSE = 0.5
"""A rare class has too few items to rule out a small shortfall. Finding only half must be ruled out."""


def rare_kinds(members: Pairing) -> Codes:
    """(d,) A number for each rare class, and UNKNOWN for the others. Grades may share one."""
    given = members.counts.sum(axis=0)
    return members.votes.question.rare_kinds(given / max(given.sum(), 1), RARE)


def rare_cases(panel: Panel) -> pd.DataFrame:
    """A row for each vote of a candidate and each rare class that a member gave its item.

    | Column | Meaning |
    |---|---|
    | `kind` | The class's name |
    | `share` | The share of the members who gave it |
    | `cases` | That share, times the weight of the candidate's vote |
    | `found` | The cases that the candidate found |
    | `members_found` | The cases that another member would have found |
    """
    kind_of = rare_kinds(panel.members)
    votes, members = _by_kind(panel.contested, kind_of), Pairing(_by_kind(panel.members.votes, kind_of))
    per_voter = members.votes.weight * members.per_voter[members.votes.item]
    shares = members.by_item(per_voter)
    seconded = members.by_item(per_voter * (1 - members.opposed))

    beside = shares[:, : len(kind_of)][votes.item].tocoo()
    rows, kind, weight = votes.select(beside.row), beside.col, votes.weight[beside.row]
    cases = weight * beside.data
    return panel.table(
        rows,
        kind=pd.Index(_names(panel.votes.question, kind_of), dtype="str")[kind],
        share=beside.data,
        cases=cases,
        found=np.where(rows.label == kind, cases, 0),
        members_found=weight * seconded[rows.item, kind] if len(rows) else np.zeros(0),
    )


def _by_kind(votes: Votes, kind_of: Codes) -> Votes:
    """The votes with their kind for a label. All those that are not rare get one more code, d."""
    code = np.where(kind_of == UNKNOWN, len(kind_of), kind_of).astype(np.int32)
    return replace(votes, question=Question((*votes.classes, "")), label=code[votes.label])


def _names(question: Question, kind_of: Codes) -> list[str]:
    """What each kind is called. Those of an option are yes and no, so it goes by the option's name."""
    if question.option:
        return [question.option[-1]] * len(kind_of)
    return [" or ".join(compress(question.classes, kind_of == kind)) for kind in range(len(kind_of))]


class RareTest:
    """The test on a table of rare cases. Its arrays have an entry for each of the form's `sources`.

    All the rare classes are tested together, since each has few items. One of them alone can still fail a
    candidate, where it clearly finds less than half of what a member does.
    """

    def __init__(self, table: pd.DataFrame, sources: int) -> None:
        self._sources = sources
        leads = pd.DataFrame(
            {
                "over_members": table["found"] - table["members_found"],
                "over_half": table["found"] - _FAR_WORSE * table["members_found"],
            }
        )
        together = _rates(table, ["source"]).join(evidence.strength(table, leads))
        together["cases"] = evidence.counted_once(table, table["share"])
        self._together = together.reindex(range(sources))
        self._kinds = _rates(table, ["source", "kind"]).join(
            evidence.strength(table, leads, ["source", "kind"])
        )

    def hurdle(self, margin: float, level: float) -> Hurdle:
        """What it finds must be within the margin of a member's, and clearly more than half of it."""
        together = self._together
        # Where members find less than the margin, finding nothing is within it.
        measured = (together["cases"] >= FEWEST_CASES) & (together["members_found"] > margin)
        short = measured & (together["members_found"] - together["rare_found"] > margin)
        clearly_short = short & (-together["over_members"] > evidence.clear_from(level))
        failed = clearly_short.to_numpy() | self._misses_one(margin, level)
        growth = np.where(measured, evidence.growth_to_clear(together["over_half"].to_numpy(), level), 0)
        return Hurdle(MISSES, np.where(short | failed, np.inf, growth), failed)

    def _misses_one(self, margin: float, level: float) -> Mask:
        kinds = self._kinds[self._kinds["members_found"] > margin]
        tests = kinds.groupby("source")["over_half"].transform("size")
        missed = -kinds["over_half"] > evidence.clear_from(level / tests)
        return evidence.for_each(missed.groupby("source").sum(), self._sources) > 0

    def most_missed(self) -> pd.DataFrame:
        """By source: the `rare_class` that it falls shortest on, with `rare_found` and `members_found`."""
        worst_first = self._kinds.reset_index().sort_values(["over_members", "kind"])
        worst = worst_first.drop_duplicates("source").set_index("source").reindex(range(self._sources))
        return worst[["kind", "rare_found", "members_found"]].rename(columns={"kind": "rare_class"})


def _rates(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The shares of each group's cases that the candidate found, and that a member would have."""
    total = table.groupby(by)[["cases", "found", "members_found"]].sum()
    return (
        total[["found", "members_found"]].div(total["cases"], axis=0).rename(columns={"found": "rare_found"})
    )
