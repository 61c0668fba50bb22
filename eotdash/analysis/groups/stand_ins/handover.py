"""The items that could be left to the models at a chosen agreement with the reference, and the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stacking import by_question
from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS
from eotdash.analysis.groups.stand_ins.constant import ConstantTest, gains
from eotdash.analysis.groups.stand_ins.evidence import FEWEST_CASES, LEVEL
from eotdash.analysis.groups.stand_ins.joint_vote import JointVote, Lineup
from eotdash.analysis.groups.stand_ins.panel import Panel
from eotdash.analysis.groups.stand_ins.rare import rare_kinds
from eotdash.arrays import Floats, Mask
from eotdash.errors import InputError
from eotdash.tally.agreement.coefficients import Figure
from eotdash.tally.binomial import wilson
from eotdash.votes import UNKNOWN


@dataclass(frozen=True, eq=False)
class QuestionHandover:
    """One question's rule: an item goes to the models if so many of them back its label.

    Agreement alone is no guard, since always giving the commonest class agrees often. So the models' vote
    must beat the best constant answer, and the items that it takes must not hide a rare class.
    """

    vote: JointVote
    target: float
    margin: float

    @cached_property
    def bar(self) -> float:
        """The *backing* that sends an item to the models: how many vote for its label.

        Infinity if none is safe.
        """
        return self.bar_of(self.vote.final) if self.tried.any() else np.inf

    @property
    def goes_to_models(self) -> Mask:
        """(N,) The items for the models."""
        return self.vote.final.backing >= self.bar

    @cached_property
    def tried(self) -> Mask:
        """(N,) The judged items that clear a bar set without them. Too few count as none."""
        vote = self.vote
        taken = vote.held_out([each.backing >= self.bar_of(each) for each in vote.without_each_fold])
        taken &= vote.judged
        if taken.sum() < FEWEST_ITEMS or not self._beats_a_constant():
            return np.zeros_like(taken)
        return taken

    def bar_of(self, lineup: Lineup) -> float:
        """The least backing that is safe on the items that this lineup was chosen on, or infinity."""
        backing = lineup.backing[lineup.chosen_on]

        def sum_from_each_backing(values: Floats) -> Floats:
            """Entry b is the sum over the items with a backing of b or more."""
            by_backing = np.bincount(backing, values[lineup.chosen_on])
            return by_backing[::-1].cumsum()[::-1].round(9)

        safe = np.bincount(backing) > 0
        safe[:1] = False
        # The mean agreement on the items that are taken must reach the target.
        safe &= sum_from_each_backing(lineup.match - self.target) >= 0
        for is_rare, cases, members_found in self._rare:
            total = cases[lineup.chosen_on].sum()
            if total >= FEWEST_CASES:
                found = np.where(is_rare[lineup.label], cases, 0)
                safe &= sum_from_each_backing(members_found - found) <= self.margin * total
        return float(min(np.flatnonzero(safe), default=np.inf))

    @cached_property
    def _rare(self) -> list[tuple[Mask, Floats, Floats]]:
        """For each rare kind: its (d,) classes, each item's cases, and those that a member would find."""
        members = self.vote.members
        kind_of = rare_kinds(members)
        kinds = []
        for kind in np.setdiff1d(kind_of, [UNKNOWN]):
            is_rare = kind_of == kind
            given = members.counts @ is_rare.astype(float)
            cases = given * members.per_voter
            seconded = cases * (given - 1).clip(0) * members.per_other
            # Where one member voted, another is taken to find it as often as elsewhere.
            shared_cases = cases[members.shared].sum()
            rate = seconded.sum() / shared_cases if shared_cases else self.target
            kinds.append((is_rare, cases, np.where(members.shared, seconded, rate * cases)))
        return kinds

    def _beats_a_constant(self) -> bool:
        votes = self.vote.with_joint_votes
        best = len(votes.sources) - 1  # The vote of the best comes last.
        votes = votes.select(votes.roster.in_reference[votes.source] | (votes.source == best))
        panel = Panel(votes, np.arange(len(votes.sources)), np.arange(len(votes.items)))
        hurdles = ConstantTest(gains(panel), len(votes.sources)).by_class(LEVEL)
        return all(hurdle.growth[best] <= 1 for hurdle in hurdles)


@dataclass(frozen=True, eq=False)
class Handover:
    """The handover of a whole form. Each question has a bar of its own."""

    joint: Mapping[str, JointVote]
    target: float
    """How often a member of the reference should agree with the models' label."""
    margin: float
    """How much more of a rare class the models may miss than a member would."""

    def __post_init__(self) -> None:
        if not 0 < self.target < 1:
            raise InputError(f"The target is a share between 0 and 1, such as 0.8, not {self.target:g}.")

    @cached_property
    def questions(self) -> dict[str, QuestionHandover]:
        return {name: QuestionHandover(vote, self.target, self.margin) for name, vote in self.joint.items()}

    @property
    def answers(self) -> int:
        """How many there are to give: one for each item of each question."""
        return sum(len(vote.votes.items) for vote in self.joint.values())

    @property
    def answered_by_models(self) -> int:
        """How many of those go to the models."""
        return sum(int(each.goes_to_models.sum()) for each in self.questions.values())

    @cached_property
    def trial(self) -> pd.DataFrame:
        """A row for each held-out item that the models took: its `match`, and the `members`' own."""
        tables = []
        for each in self.questions.values():
            vote = each.vote
            columns = {
                "match": vote.held_out([lineup.match for lineup in vote.without_each_fold]),
                "members": np.where(vote.members.shared, 1 - vote.members.disagreement(), np.nan),
            }
            table = pd.DataFrame(columns, pd.Index(vote.votes.items.names, dtype="str"))
            tables.append(table[each.tried & np.isfinite(each.bar)])
        return pd.concat(tables).groupby(level=0, sort=False).mean()

    @property
    def agreement(self) -> Figure:
        """How often a member agreed with the models in the trial."""
        rate = self.trial["match"].mean()
        low, high = wilson(rate, len(self.trial))
        return Figure(rate, float(low), float(high))

    def for_people(self) -> pd.DataFrame:
        """The items for people, those that no member has seen first. The models' labels would sway them.

        The link stays, since it opens the item in the tool where they work.
        """
        tables = {}
        for name, each in self.questions.items():
            items = each.vote.votes.items
            table = items.columns.filter(["text", "image", "link"]).reset_index(drop=True)
            table.insert(0, "item", items.names)
            table = table.assign(reference_votes=each.vote.members.voters.astype(int), label="")
            tables[name] = table[~each.goes_to_models].sort_values("reference_votes", kind="stable")
        return by_question(tables)

    def for_models(self) -> pd.DataFrame:
        """The items for the models, with their label and its backing."""
        tables = {}
        for name, each in self.questions.items():
            lineup, votes = each.vote.final, each.vote.votes
            labels = pd.Index(votes.classes)[lineup.label]
            table = pd.DataFrame({"item": votes.items.names, "label": labels, "backing": lineup.backing})
            tables[name] = table[each.goes_to_models]
        return by_question(tables)
