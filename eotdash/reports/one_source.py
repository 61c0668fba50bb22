"""What is said of a single source. It has no team and no rank: only known labels show how good it is."""

import numpy as np

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.message import Message, Share
from eotdash.reports.known import how_to_measure
from eotdash.tally.enough import ENOUGH_ITEMS


def is_measured(diagnosis: Diagnosis) -> bool:
    """Whether some of its items have a known label that was drawn at random."""
    return bool(diagnosis.review.checks.total[0])


def headline(diagnosis: Diagnosis) -> tuple[Message, Message]:
    """How good it is, and then what that rests on."""
    votes, name = diagnosis.votes, diagnosis.votes.sources[0]
    if is_measured(diagnosis):
        rests_on = Message("That goes by {known:known label}.", known=len(votes.known))
        lead = Message("{name} is {right}.", name=name, right=how_right(diagnosis, 0))
        return lead, Message("{said}", said=[rests_on, *_on_the_scale(diagnosis)])
    label = votes.known.labels[votes.item]
    if not (known := votes.known.has_label[votes.item]).any():
        said = "It takes known labels to tell how good {name} is."
        return Message(said, name=name), Message("Its own votes can't show that.")
    counted = Share(votes.weight[label == votes.label].sum(), votes.weight[known].sum())
    said = "On the items with a known label, {part} of the votes of {name} are right."
    doubt = Message("That holds for those items alone, which may be unlike the rest.")
    return Message(said, name=name, part=counted), Message(
        "{said}", said=[doubt, how_to_measure(votes.known)]
    )


def how_right(diagnosis: Diagnosis, source: int) -> Message:
    """Its accuracy, or on a scale its error, to follow the word "is"."""
    name = "error" if "error" in diagnosis.figures else "accuracy"
    value, low, high = (each[source] for each in diagnosis.figures[name].columns(name).values())
    said = {
        "error": "about {value:.2f} grades off (90% interval {low:.2f} to {high:.2f})",
        "accuracy": "right about {value:.0%} of the time (90% interval {low:.0%} to {high:.0%})",
    }
    return Message(said[name], value=value, low=low, high=high)


def main_mistake(diagnosis: Diagnosis) -> Message | None:
    """Its commonest mistake on the known labels."""
    classes, table = diagnosis.votes.classes, diagnosis.review.checks.table[0]
    wrong = np.where(np.eye(len(classes), dtype=bool), 0, table)
    if not wrong.any():
        return None
    true, voted = np.unravel_index(wrong.argmax(), wrong.shape)
    said = "The commonest mistake of {name} is to vote {voted} for {true}: {part} of those known items."
    return Message(
        said,
        name=diagnosis.votes.sources[0],
        voted=classes[voted],
        true=classes[true],
        part=Share(wrong[true, voted], table[true].sum()),
    )


def _on_the_scale(diagnosis: Diagnosis) -> list[Message]:
    if (
        "error" not in diagnosis.figures
        or (habits := diagnosis.review.inquiry.habits).items[0] < ENOUGH_ITEMS
    ):
        return []
    said = "Its grades are {shift:+z.2f} from them on average, and spread {spread:.1f} times as widely."
    return [Message(said, shift=habits.leniency[0], spread=habits.spread[0])]
