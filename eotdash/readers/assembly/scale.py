"""Classes as the grades of a scale, or not."""

from collections.abc import Sequence
from dataclasses import replace

from eotdash.message import Message
from eotdash.tally.scales import find_scale, natural_order
from eotdash.votes import Votes


def with_scale(votes: Votes, ordered: bool | None, declared: bool) -> tuple[Votes, list[Message]]:
    """None leaves it to the guess, which never reorders classes that were `declared`."""
    if ordered is None:
        grades = find_scale(votes)
        if grades is None or (declared and grades != votes.classes):
            return votes, []
        said = (
            "Took the classes as a scale, from {low} to {high}. If they have no order, say so{--unordered}."
        )
        return in_order(votes, grades), [Message(said, low=grades[0], high=grades[-1])]
    if not ordered or len(votes.classes) < 3:
        return unordered(votes), []
    votes = in_order(votes, votes.classes if declared else natural_order(votes.classes))
    return votes, [
        Message(
            "The scale runs {grades:12}. To change that, list the classes{--classes}.", grades=votes.classes
        )
    ]


def in_order(votes: Votes, grades: Sequence[str]) -> Votes:
    """The same classes as a scale, lowest first."""
    votes = votes.with_classes(grades)
    return votes.with_question(replace(votes.question, ordered=True))


def unordered(votes: Votes) -> Votes:
    return votes.with_question(replace(votes.question, ordered=False))
