"""Faults in the use of a scale, in a rater's words."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import ENOUGH_CHECKS
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.arrays import Codes, Mask
from eotdash.message import Message
from eotdash.tally.sources.habits import Habits
from eotdash.wording import in_grades

if TYPE_CHECKING:
    from eotdash.analysis.findings.review import Review

_EXAMPLES = "Go through agreed examples of each grade."
REVERSES = Kind(
    "reverses the scale",
    6,
    "Check which end of the scale was taken for the top.",
    "Your grades run the opposite way to the others'. Which end is the top for you?",
)
NOISY = Kind(
    "noisy",
    5,
    "Grade a few items together, thinking aloud, to find what is being weighed differently.",
    "Your grades scatter more than the others'. What do you go by?",
)
LENIENT = Kind(
    "lenient", 4, _EXAMPLES, "You grade {size:s} higher than the others. Where do you draw the lines?"
)
HARSH = Kind("harsh", 4, _EXAMPLES, "You grade {size:s} lower than the others. Where do you draw the lines?")
NARROW = Kind(
    "avoids the ends",
    3,
    "Show examples of the lowest and the highest grade.",
    "You use less of the scale than the others. What would earn the lowest grade, or the highest?",
)
WIDE = Kind(
    "favours the ends",
    3,
    "Show examples of the middle grades.",
    "You use the ends of the scale more than the others. What would earn a middle grade?",
)

STANDARD_ERRORS = 3
SMALLEST_SHIFT = 0.08
"""Of the scale's length: a third of a grade on five."""
TIMES_THE_TEAM = 1.35


def find(review: "Review") -> Iterator[Finding]:
    votes = review.checks.votes
    if not votes.question.ordered:
        return
    habits = review.habits
    judged = (habits.items >= ENOUGH_CHECKS) & review.checks.overlap.assessable
    judged[list(review.blind)] = False
    camp, smallest = review.checks.camp, SMALLEST_SHIFT * (len(votes.classes) - 1)
    team = "the reference" if votes.roster.in_reference.any() else "its camp" if camp.any() else "the team"
    usual_in = _usual(habits, judged, votes.roster.in_reference, camp)
    for source in np.flatnonzero(judged).tolist():
        usual, size = usual_in[camp[source]], in_grades(abs(habits.leniency[source]))
        values = {name: each[source] for name, each in vars(habits).items()}
        values |= {f"usual_{name}": each for name, each in usual.items()}
        for kind, headline, evidence in _faults(habits, source, usual, smallest):
            said = Message(headline, size=size, Size=size.capitalize(), team=team)
            yield Finding(votes.sources[source], kind, said, Message(evidence, **values))


def _usual(habits: Habits, judged: Mask, members: Mask, camp: Codes) -> dict[Hashable, dict[str, float]]:
    """Each camp's median figures. They are the reference's, if it has members enough to show any."""
    figures = pd.DataFrame(vars(habits))[["spread", "noise", "correlation"]]
    if (judged & members).sum() > 1:
        judged = judged & members
    elif members.any():
        figures["spread"] = 1.0  # Every spread is measured against the reference's own.
    return {number: dict(each.median()) for number, each in figures[judged].groupby(camp[judged])}


def _faults(
    habits: Habits, source: int, usual: dict[str, float], smallest: float
) -> Iterator[tuple[Kind, str, str]]:
    by_chance, shift = STANDARD_ERRORS / np.sqrt(habits.items[source]), habits.leniency[source]
    correlation = habits.correlation[source]
    follows = (
        "Over {items:item}, its correlation with the others is {correlation:z.2f}, where "
        "{usual_correlation:z.2f} is usual."
    )
    if correlation < -by_chance:
        yield REVERSES, "Gives high grades where the others give low ones.", follows
        return
    if abs(shift) > max(smallest, STANDARD_ERRORS * habits.leniency_error[source]):
        evidence = "On the same {items:item}, it is {leniency:+.2f} grades from the middle source."
        kind, than = (LENIENT, "more lenient") if shift > 0 else (HARSH, "harsher")
        yield kind, f"{{Size:s}} {than} than {{team:s}}.", evidence

    bar = max(TIMES_THE_TEAM, np.exp(by_chance))
    if habits.noise[source] > bar * usual["noise"] and correlation < usual["correlation"] - by_chance / 2:
        scatter = "Noisy: its grades scatter more than the others'."
        yield NOISY, scatter, f"They scatter by {{noise:.1f}} grades, against {{usual_noise:.1f}}. {follows}"
    elif not usual["spread"] / bar < habits.spread[source] < usual["spread"] * bar:
        evidence = "On the same {items:item}, its grades spread {spread:.1f} times as widely as the others'."
        narrow = habits.spread[source] < usual["spread"]
        # Grades that pile up at one end are narrow too, and the shift has said that.
        if not narrow:
            yield WIDE, "Favours the ends of the scale.", evidence
        elif abs(shift) < 3 * smallest:
            yield NARROW, "Avoids the ends of the scale.", evidence
