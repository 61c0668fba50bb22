"""Totals in sentences."""

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.firmness import labels_to_narrow
from eotdash.analysis.totals.totals import SCORE, Totals
from eotdash.message import Message
from eotdash.reports.known import how_to_measure

_YES_WORDS = {"yes", "true", "1", "correct", "pass", "positive", "good", "right"}
MOST_TO_ASK_FOR = 2000


def main_figure(totals: Totals) -> str:
    """The figure to lead with: a scale's mean, else a class that says yes, else the rarer of two."""
    if totals.figures[-1] == SCORE:
        return SCORE
    says_yes = [name for name in totals.figures if name.casefold() in _YES_WORDS]
    if len(totals.figures) == 2:
        return says_yes[0] if says_yes else totals.figures[int(totals.value[0].argmin())]
    return totals.figures[int(totals.value[0].argmax())]


def overall(totals: Totals, figure: str) -> Message:
    row = totals.table().iloc[totals.figures.index(figure)]
    if figure == SCORE:
        said = "The true mean is {value:.2f} ({low:.2f} to {high:.2f}). The mean vote is {raw:.2f}."
    else:
        said = (
            "{value:.1%} of the items are {figure} ({low:.1%} to {high:.1%}). Majority vote says {raw:.1%}."
        )
    return Message(said, figure=figure, **row[["value", "low", "high", "raw"]])


def two_slices(diagnosis: Diagnosis, totals: Totals, figure: str, one: str, other: str) -> Message:
    """Which has the more, or how many more labels it would take to say."""
    places = totals.slices.index(one), totals.slices.index(other)
    lead, low, high = totals.difference(*places)[:, totals.figures.index(figure)]
    if lead < 0:
        one, other, lead, low, high = other, one, -lead, -high, -low
    if figure == SCORE:
        what, size = "scores higher", f"{lead:.2f} ({low:z.2f} to {high:.2f})"
    else:
        what, size = "has more {figure}", f"{100 * lead:.1f} points ({100 * low:z.1f} to {100 * high:.1f})"
    values = {"one": one, "other": other, "figure": figure}
    known = diagnosis.votes.known
    if low > 0 and not (known.drawn.any() or diagnosis.reference):
        return Message(f"Going by the votes alone, {{one}} {what} than {{other}}, by {size}.", **values)
    if low > 0:
        return Message(f"{{one}} {what} than {{other}}, by {size}.", **values)

    said = f"Not yet clear whether {{one}} {what} than {{other}}: it leads by {size}."
    if not known.drawn.any():
        return Message(said, **values)
    more = labels_to_narrow(int(known.drawn.sum()), lead - low, lead)
    if more > min(MOST_TO_ASK_FOR, known.size - len(known)):
        return Message(said + " They are too alike for more labels to settle it.", **values)
    return Message(said + " About {more} more labels would settle it.", more=more, **values)


def first_two(diagnosis: Diagnosis, totals: Totals, figure: str) -> Message:
    """`two_slices` for the highest two."""
    one, other = totals.ranking(figure)["slice"].head(2)
    return two_slices(diagnosis, totals, figure, one, other)


def best_system(rates: pd.DataFrame) -> Message:
    """From the table of win rates."""
    best, rivals = rates.iloc[0], int(np.count_nonzero(rates["rank_low"].iloc[1:] == 1))
    said = "{system} is the best system, with a win rate of {win_rate:.0%} ({low:.0%} to {high:.0%})."
    if rivals:
        said = "{system} leads, with a win rate of {win_rate:.0%} ({low:.0%} to {high:.0%})."
        said += " {rivals:other} may be as good."
    return Message(said, rivals=rivals, **best[["system", "win_rate", "low", "high"]])


def basis(diagnosis: Diagnosis, like_these: bool) -> Message:
    """What the intervals are about, and what they rest on."""
    votes = diagnosis.votes
    about = "more items like these" if like_these else "these {items:item}"
    said = f"The 90% intervals are about {about}."
    if diagnosis.reference or votes.known.drawn.any():
        return Message(said, items=len(votes.items))
    said += " They are wide, since votes can't show a mistake that most sources share. {next}"
    return Message(said, items=len(votes.items), next=how_to_measure(votes.known))
