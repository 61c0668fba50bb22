"""The sentences that lead a page and the command line's summary alike."""

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.gold.scoring import Comparison
from eotdash.analysis.sources.ranking import WEAKER, Ranking
from eotdash.message import Message
from eotdash.wording import points

FIGURES = {"health": ("a health", "z.2f"), "health_paper": ("an Eq. 3", "z.3g")}


def ranking_headline(diagnosis: Diagnosis, figure: str) -> tuple[Message, Message]:
    """Who is first and last, by the figure that they are ranked by, and then how sure that is."""
    ranking = diagnosis.ranking_by(figure)
    if len(ranking.order) < 2:
        return Message("These votes can't tell the sources' quality apart."), Message("")
    first, last = (ranking.sources[each] for each in ranking.order[[0, -1]])
    top, bottom = (
        format(value, FIGURES[figure][1]) for value in ranking.figure.value[ranking.order[[0, -1]]]
    )
    values = {"first": first, "last": last, "figure": FIGURES[figure][0], "top": top, "bottom": bottom}
    seen = ranking.contrast(first)
    if not seen.worse:
        ends = (
            "{first} leads, with {figure:s} of {top:s}, and {last} trails at {bottom:s}, but that may be "
            "chance."
        )
        return Message("No source is clearly better than another."), Message(ends, **values)
    headline = "{first} ranks first, with {figure:s} of {top:s}. {last} ranks last, at {bottom:s}."
    return Message(headline, **values), _how_sure(ranking, len(seen.alike))


def _how_sure(ranking: Ranking, rivals: int) -> Message:
    standing = dict(zip(ranking.sources, ranking.columns()["standing"], strict=True))
    weaker = [source for source in ranking.worst_first if standing[source] == WEAKER]
    said = (
        "Clearly weaker than the middle: {weaker:5}."
        if weaker
        else "No source is clearly weaker than the middle."
    )
    said += " First place is too close to call among {close} sources." * bool(rivals)
    return Message(said, weaker=weaker, close=rivals + 1)


def label_accuracy(diagnosis: Diagnosis) -> Message | None:
    if (right := diagnosis.label_accuracy) is None:
        return None
    said = (
        "On {items:random item}, {value:.0%} of the labels are right (90% interval {low:.0%} to {high:.0%})."
    )
    return Message(said, **vars(right))


def gain(comparison: Comparison, first: str, second: str) -> Message:
    """A difference on known labels, in words that claim no more than its interval does."""
    verdict = f"there is no clear difference between {first} and {second}"
    if comparison.clear:
        verdict = (
            f"{first} is clearly {'more' if comparison.difference > 0 else 'less'} accurate than {second}"
        )
    change, low, high = (points(each, 1) for each in (comparison.difference, comparison.low, comparison.high))
    return Message(
        f"On {{items:known label}}, {verdict}: {change} points (90% interval {low} to {high}).",
        items=comparison.items,
    )


def pruning(diagnosis: Diagnosis) -> Message:
    if not (suggested := diagnosis.suggestion).sources:
        return Message("No pruning is suggested: majority vote would not clearly gain.")
    change, low, high = (points(each, 1) for each in suggested.gain)
    said = f"Majority vote should gain {change} points (90% interval {low} to {high}) without {{sources:5}}."
    return Message(said, sources=suggested.sources)
