"""Each candidate's verdict, across margins, questions and slices. An item counts once for each question."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.groups.slices import sliced
from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS, PASS_MARK, AltTest, duels
from eotdash.analysis.groups.stand_ins.handover import Handover
from eotdash.analysis.groups.stand_ins.joint_vote import JointVote
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.tally.agreement.pairing import Pairing
from eotdash.votes import Votes

MARGINS = np.arange(31) / 100
YES, NOT_YET, NO, TOO_FEW = "yes", "not yet", "no", "too few items"
"""`NOT_YET` is a fail that more items like these would turn into a pass."""
_GROWTHS = np.geomspace(1.1, 10, 25)
_TARGET_FOR_ONE_MEMBER = 0.9


@dataclass(frozen=True, eq=False)
class StandIns:
    questions: Mapping[str, Votes]
    margin: float

    def __post_init__(self) -> None:
        if not self.reference:
            raise InputError(Message("Stand-ins are judged against a reference. Name one{--reference}."))

    @classmethod
    def of_form(cls, questions: Mapping[str, Votes]) -> "StandIns | None":
        """None without a reference."""
        return next(
            (
                cls(questions, each.roster.margin)
                for each in questions.values()
                if each.roster.in_reference.any()
            ),
            None,
        )

    @cached_property
    def reference(self) -> set[str]:
        return {
            votes.sources[code]
            for votes in self.questions.values()
            for code in np.flatnonzero(votes.roster.in_reference)
        }

    @cached_property
    def joint(self) -> dict[str, JointVote]:
        return {name: JointVote(votes) for name, votes in self.questions.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """stand_ins.csv, by advantage. A candidate with too few items has no figures."""
        table = self._verdicts(list(self._parts.values()))
        passing = self.margins[self.margins["winning_rate"] >= PASS_MARK]
        table["passes_from"] = passing.groupby("source")["margin"].min().reindex(table.index)
        return table.sort_values(["advantage", "source"], ascending=[False, True]).reset_index()

    @cached_property
    def margins(self) -> pd.DataFrame:
        """`source`, `margin` and `winning_rate`."""
        test = AltTest(_pooled(list(self._parts.values())))
        rates = np.column_stack([test.winning_rate(margin) for margin in MARGINS])
        index = pd.MultiIndex.from_product([test.sources, pd.Index(MARGINS)], names=["source", "margin"])
        return pd.DataFrame({"winning_rate": rates.ravel()}, index).reset_index()

    @cached_property
    def by_question(self) -> pd.DataFrame:
        return self._each({name: [part] for name, part in self._parts.items()}, "question")

    def by_slice(self, column: str) -> pd.DataFrame:
        parts = defaultdict(list)
        for vote in self.joint.values():
            for name, votes in sliced(vote.with_candidates, column):
                parts[name].append(_Part.of(votes))
        return self._each(parts, "slice")

    @cached_property
    def usual_target(self) -> float:
        """How often the members agree with each other, to a whole percent."""
        members = [vote.members for vote in self.joint.values()]
        if not (paired := sum(each.paired.sum() for each in members)):
            return _TARGET_FOR_ONE_MEMBER
        differing = sum(each.disagreement(None) @ each.paired for each in members)
        return float(np.clip(round(1 - differing / paired, 2), 0.01, 0.99))

    def handover(self, target: float | None = None) -> Handover:
        return Handover(self.joint, self.usual_target if target is None else target)

    @cached_property
    def _parts(self) -> dict[str, "_Part"]:
        return {name: _Part.of(vote.with_candidates) for name, vote in self.joint.items()}

    def _each(self, parts: Mapping[str, Sequence["_Part"]], key: str) -> pd.DataFrame:
        tables = {name: self._verdicts(part).loc[self.table["source"]] for name, part in parts.items()}
        return pd.concat(tables, names=[key]).reset_index()

    def _verdicts(self, parts: Sequence["_Part"]) -> pd.DataFrame:
        names = {name for vote in self.joint.values() for name in vote.with_candidates.sources}
        candidates = pd.Index(sorted(names - self.reference), dtype="str", name="source")
        test = AltTest(met := _pooled(parts))
        growth = np.full(len(test.sources), np.nan)
        for times in _GROWTHS[::-1]:
            growth[test.winning_rate(self.margin, times) >= PASS_MARK] = times
        figures = {"winning_rate": test.winning_rate(self.margin), "advantage": test.advantage}
        table = pd.DataFrame(figures | {"members": test.members, "growth": growth}, test.sources)
        table = table.reindex(candidates)
        tested, passes = table["members"].notna(), table["winning_rate"] >= PASS_MARK
        items = pd.concat([part.items for part in parts]).groupby(level=0).sum()
        items = items.reindex(candidates, fill_value=0)
        missing = FEWEST_ITEMS - met.groupby("source")["items"].max().reindex(candidates, fill_value=0)
        more = (items * (table["growth"] - 1)).where(tested, missing).mask(passes)
        return table[list(figures)].assign(
            passes=passes.astype("boolean").where(tested),
            verdict=np.select([passes, ~tested, more.notna()], [YES, TOO_FEW, NOT_YET], NO),
            members=table["members"].fillna(0).astype(int),
            items=items,
            more_items=np.ceil(more).astype("Int64"),
        )


@dataclass(frozen=True, eq=False)
class _Part:
    duels: pd.DataFrame
    items: pd.Series
    """By source, those that it shares with two or more members."""

    @classmethod
    def of(cls, votes: Votes) -> "_Part":
        shared = Pairing(votes.select(votes.roster.in_reference[votes.source])).shared
        items = np.bincount(votes.source, votes.weight * shared[votes.item], len(votes.sources))
        return cls(duels(votes), pd.Series(np.rint(items).astype(int), votes.sources))


def _pooled(parts: Sequence[_Part]) -> pd.DataFrame:
    return pd.concat([part.duels for part in parts]).groupby(["source", "member"], as_index=False).sum()
