"""The items that could be left to the models at a chosen agreement with the reference, and the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stacking import by_question
from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS
from eotdash.analysis.groups.stand_ins.joint_vote import JointVote
from eotdash.arrays import Mask
from eotdash.errors import InputError
from eotdash.tally.agreement.coefficients import Figure
from eotdash.tally.binomial import wilson


@dataclass(frozen=True, eq=False)
class Handover:
    """Each question has its own bar: an item goes to the models if so many of them back its label."""

    questions: Mapping[str, JointVote]
    target: float
    """How often a member of the reference should agree with the models' label."""

    def __post_init__(self) -> None:
        if not 0 < self.target < 1:
            raise InputError(f"The target is a share between 0 and 1, such as 0.8, not {self.target:g}.")

    @cached_property
    def bars(self) -> dict[str, float]:
        return {
            name: vote.choices[-1].bar(self.target) if self._tried[name].any() else np.inf
            for name, vote in self.questions.items()
        }

    @property
    def items(self) -> int:
        return sum(len(vote.fold) for vote in self.questions.values())

    @property
    def left(self) -> int:
        return sum(int(self._is_left(name).sum()) for name in self.questions)

    @cached_property
    def trial(self) -> pd.DataFrame:
        """The held-out items that the models took: their `match`, and the `members`' own where two voted."""
        tables = []
        for name, vote in self.questions.items():
            own = np.where(vote.members.shared, 1 - vote.members.disagreement(None), np.nan)
            table = pd.DataFrame(
                {"match": vote.held_out([each.match for each in vote.choices]), "members": own}
            )
            tables.append(table[self._tried[name] & np.isfinite(self.bars[name])])
        return pd.concat(tables)

    @property
    def agreement(self) -> Figure:
        rate = self.trial["match"].mean()
        return Figure(rate, *map(float, wilson(rate, len(self.trial))))

    def for_people(self) -> pd.DataFrame:
        """Those that no member has seen come first. The models' labels would sway a person, and stay out."""
        tables = {}
        for name, vote in self.questions.items():
            table = vote.votes.items.columns.filter(["text", "image", "link"]).reset_index(drop=True)
            table.insert(0, "item", vote.votes.items.names)
            table = table.assign(reference_votes=vote.members.voters.astype(int), label="")
            tables[name] = table[~self._is_left(name)].sort_values("reference_votes", kind="stable")
        return by_question(tables)

    def for_models(self) -> pd.DataFrame:
        tables = {}
        for name, vote in self.questions.items():
            choice, votes = vote.choices[-1], vote.votes
            table = {
                "item": votes.items.names,
                "label": pd.Index(votes.classes)[choice.label],
                "backing": choice.backing,
            }
            tables[name] = pd.DataFrame(table)[self._is_left(name)]
        return by_question(tables)

    def _is_left(self, question: str) -> Mask:
        return self.questions[question].choices[-1].backing >= self.bars[question]

    @cached_property
    def _tried(self) -> dict[str, Mask]:
        """The judged items that clear a bar set without them. Too few are no evidence, and count as none."""
        tried = {}
        for name, vote in self.questions.items():
            taken = vote.held_out([each.backing >= each.bar(self.target) for each in vote.choices])
            taken &= vote.choices[-1].made_on
            tried[name] = taken & (taken.sum() >= FEWEST_ITEMS)
        return tried
