"""The one thing to do next, after a fit."""

from dataclasses import dataclass
from typing import Literal

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.message import Message
from eotdash.reports.headlines import LARGEST_TEAM
from eotdash.reports.plans import pays_by_the_vote

Place = Literal["check", "data", "agreement", "pruning", "labels", "meeting", "source"]


@dataclass(frozen=True)
class NextStep:
    why: Message
    action: str
    """What its button says."""
    place: Place
    """A page, or else the meeting or the view of the `source`."""
    source: str = ""


def next_step(diagnosis: Diagnosis) -> NextStep:
    """A team's votes check each other well, so a member's fault comes before a measurement. Others' don't."""
    votes, faults = diagnosis.votes, diagnosis.review.faults
    is_person = {name: kind == "person" for name, kind in zip(votes.sources, diagnosis.kinds, strict=True)}
    is_measured = votes.known.drawn.any() or diagnosis.reference is not None
    is_crowd = len(votes.sources) > LARGEST_TEAM
    person = next((each for each in faults if is_person[each.source] and each.kind.blames), None)
    if person and not is_crowd:
        said = Message("Meet {source}. {fault}", source=person.source, fault=person.headline)
        return NextStep(said, "Start a meeting", "meeting", person.source)
    if not is_measured:
        return _measure(diagnosis)
    if diagnosis.reference:
        said = Message("See whether another source is good enough to stand in for a member of the reference.")
        return NextStep(said, "Could one stand in?", "agreement")
    if diagnosis.profiles.mostly_rules:
        return NextStep(
            Message("The known labels show which rules help."), "Which to drop or rewrite", "pruning"
        )
    if (is_crowd or pays_by_the_vote(diagnosis)) and not diagnosis.divided:
        return NextStep(Message("See which sources are worth paying for."), "Go to Pruning", "pruning")
    if faults:
        said = Message("Look at {source}. {fault}", source=faults[0].source, fault=faults[0].headline)
        return NextStep(said, "See where it fails", "source", faults[0].source)
    if weaker := diagnosis.ranking.weaker:
        return NextStep(
            Message("See what dropping {weaker:3} would do.", weaker=weaker), "Go to Pruning", "pruning"
        )
    return NextStep(Message("Nothing stands out. Take the labels."), "Go to Labels", "labels")


def _measure(diagnosis: Diagnosis) -> NextStep:
    if unsaid := diagnosis.votes.known.unsaid:
        said = "If your {count:known label} were drawn at random, say so. They would then measure all this."
        return NextStep(Message(said, count=unsaid), "Say so on Data", "data")
    said = "Label 50 to 100 random items. That measures what the votes alone can only suggest."
    return NextStep(Message(said), "Check some items", "check")
