"""A mark such as "n/a" is no vote, unless the sources agree on where they put it, as they do of a class."""

from collections.abc import Sequence

import numpy as np

from eotdash.message import Message
from eotdash.readers.apply.part import Part
from eotdash.readers.assembly.assemble import column_of
from eotdash.readers.assembly.classes import Vocabulary
from eotdash.readers.cells import fold
from eotdash.readers.column import count_distinct
from eotdash.readers.options import AmbiguousError, Choice
from eotdash.readers.recipe import Role
from eotdash.readers.thresholds import A_FEW, AGREED_MARK, ENOUGH

_MAY_BE_CLASSES = ("n/a", "n.a", "?", "-", "–", "—")


def check_marks(parts: Sequence[Part], vocabulary: Vocabulary) -> None:
    for mark in (value for value in vocabulary.abstain if fold(value) in _MAY_BE_CLASSES):
        ids, voters, answers = (column_of(parts, role) for role in (Role.ITEM, Role.SOURCE, Role.VOTE))
        is_vote, is_mark = (
            answers.look_up(vocabulary.class_of.__contains__, bool),
            answers.look_up(mark.__eq__, bool),
        )
        # Rules that each vote one class abstain on the same items too.
        is_one_sided = count_distinct(voters.codes[is_vote], answers.codes[is_vote]) < 2 * count_distinct(
            voters.codes[is_vote]
        )
        marks, votes = (np.bincount(ids.codes, each) for each in (is_mark, is_vote))
        share = marks.sum() / (marks + votes).sum()
        # Items that have only marks may be those that nobody has got to.
        if is_one_sided or marks.sum() < ENOUGH or share < A_FEW or np.count_nonzero(marks * votes) < 3:
            continue
        again = marks @ (marks - 1) / (marks @ (marks + votes - 1))
        if again - share > AGREED_MARK * (1 - share):
            others = tuple(value for value in vocabulary.abstain if value != mark)
            choices = (
                Choice(
                    {"abstain": others},
                    Message("A class"),
                    Message("It is an answer, as “does not apply” is."),
                ),
                Choice(
                    {"abstain": vocabulary.abstain}, Message("No vote"), Message("The source gave no answer.")
                ),
            )
            raise AmbiguousError(
                Message("The sources agree on where they put {mark}. Is it a class?", mark=mark), choices
            )
