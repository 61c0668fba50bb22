"""Faults in the use of a scale, in a rater's words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Floats, Mask, Rows
from eotdash.message import Message
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.wording import in_grades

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
"""Luck passes this, one way or the other, for about one source in 400."""
SMALLEST_SHIFT = 0.08
"""Of the scale's length: a third of a grade on five."""
PILING_SHIFT = 3 * SMALLEST_SHIFT
"""Grades that are shifted so far pile up at one end, which makes them narrow too."""
TIMES_THE_TEAM = 1.35
"""How far a spread or a scatter must be from the usual one to show in a meeting's examples."""


class _Usual(NamedTuple):
    spread: float
    noise: float
    correlation: float


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks, votes = inquiry.checks, inquiry.checks.votes
    if not votes.question.ordered:
        return
    judged = (inquiry.habits.items >= ENOUGH_ITEMS) & checks.assessable & ~inquiry.is_blind
    # Habits go by the other sources, whom the known labels have overruled where a source is cleared.
    blamable = judged if inquiry.is_alone else judged & ~checks.cleared
    for league in np.unique(checks.league[judged]):
        usual = _usual(inquiry, judged & (checks.league == league))
        for source in np.flatnonzero(blamable & (checks.league == league)).tolist():
            for kind, headline, evidence in _faults(inquiry, source, usual):
                yield Finding(votes.sources[source], kind, headline, evidence, _items(inquiry, source, kind))


def _usual(inquiry: Inquiry, judged: Mask) -> _Usual:
    """The median figures. They are the reference's, if it has members enough to show any."""
    habits, members = inquiry.habits, inquiry.checks.votes.roster.in_reference
    by_members = (judged & members).sum() > 1
    among = judged & members if by_members else judged
    usual = _Usual(*(float(np.median(getattr(habits, name)[among])) for name in _Usual._fields))
    if inquiry.is_alone or (members.any() and not by_members):
        return usual._replace(spread=1.0)  # Every spread is measured against the standard's own.
    return usual


def _faults(inquiry: Inquiry, source: int, usual: _Usual) -> Iterator[tuple[Kind, Message, Message]]:
    habits, team = inquiry.habits, inquiry.judges
    items, correlation, shift = habits.items[source], habits.correlation[source], habits.leniency[source]
    noise, spread = habits.noise[source], habits.spread[source]
    by_chance, length = STANDARD_ERRORS / np.sqrt(items), len(inquiry.checks.votes.classes) - 1
    said = "Over {items:item}, its correlation with {team:s} is {own:z.2f}"
    said += "." if inquiry.is_alone else ", where {usual:z.2f} is usual."
    follows = Message(said, items=items, team=team, own=correlation, usual=usual.correlation)

    if correlation < -by_chance:
        yield (
            REVERSES,
            Message("Runs the opposite way to {team:s}: its high grades are their low ones.", team=team),
            follows,
        )
        return
    if abs(shift) > max(SMALLEST_SHIFT * length, STANDARD_ERRORS * habits.leniency_error[source]):
        kind, than = (LENIENT, "more lenient") if shift > 0 else (HARSH, "harsher")
        size = in_grades(abs(shift))
        values = {"size": size, "Size": size.capitalize(), "than": than, "team": team}
        counts = "On the same {items:item}, it is {shift:+.2f} grades from {middle:s}."
        evidence = Message(
            counts, items=items, shift=shift, middle=team if inquiry.is_alone else "the middle source"
        )
        yield kind, Message("{Size:s} {than:s} than {team:s}.", **values), evidence

    bar = max(TIMES_THE_TEAM, np.exp(by_chance))
    scatters = noise > bar * usual.noise and correlation < usual.correlation - by_chance / 2
    # Hard items make anyone scatter, so it must also trail its colleagues on them.
    if scatters and inquiry.colleagues.overall.z[source] < -STANDARD_ERRORS:
        counts = "They scatter by {noise:.1f} grades, against {usual:.1f}. {follows}"
        evidence = Message(counts, noise=noise, usual=usual.noise, follows=follows)
        yield NOISY, Message("Noisy: its grades scatter more than the others'."), evidence
        return
    counts = "On the same {items:item}, its grades spread {spread:.1f} times as widely as those of {team:s}."
    evidence = Message(counts, items=items, spread=spread, team=team)
    if spread >= usual.spread * bar:
        yield WIDE, Message("Favours the ends of the scale."), evidence
    elif spread <= usual.spread / bar and abs(shift) < PILING_SHIFT * length:
        yield NARROW, Message("Avoids the ends of the scale."), evidence


def _items(inquiry: Inquiry, source: int, kind: Kind) -> Rows:
    """Those on which its grade is off in the way that the finding says, the furthest first."""
    votes, rows = inquiry.checks.votes, inquiry.checks.rows[source]
    grade, theirs = votes.label[rows], inquiry.usual_grades[rows]
    middle = (len(votes.classes) - 1) / 2
    further_out: Floats = np.abs(grade - middle) - np.abs(theirs - middle)
    ways = {LENIENT: grade - theirs, HARSH: theirs - grade, WIDE: further_out, NARROW: -further_out}
    off = ways.get(kind, np.abs(grade - theirs))
    furthest_first = np.lexsort((votes.item[rows], -off))
    items = votes.item[rows[furthest_first]][off[furthest_first] >= 0.5]
    return items[np.sort(np.unique(items, return_index=True)[1])]
