"""The sentences that lead a page and the command line's summary alike."""

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.gold.scoring import Comparison
from eotdash.analysis.groups import comparison
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.sources.ranking import WEAKER, Ranking
from eotdash.analysis.verdict import UNCHECKED
from eotdash.message import Message, Share
from eotdash.reports.yardstick import Yardstick

FIGURES = {"health": ("a health", "z.2f"), "health_paper": ("an Eq. 3", "z.3g")}
DIVIDED = "The sources fall into two camps, and the votes can't say which is right."
WAYS_ON = Message(
    "Sources are ranked within their camps, and each camp has the same say in the labels. "
    "To go on, name a reference{--reference}, or label ten or more of the items that divide them{--anchor}."
)


def ranking_headline(diagnosis: Diagnosis, figure: str) -> tuple[Message, Message]:
    """Who is first and last, by the figure that they are ranked by, and then how sure that is."""
    ranking = diagnosis.ranking_by(figure)
    if len(ranking.order) < 2:
        return Message("These votes can't tell the sources' quality apart."), Message("")
    if diagnosis.divide and diagnosis.divided:
        return Message(DIVIDED), what_divides(diagnosis.divide)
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


def what_divides(divide: Divide) -> Message:
    kappa, (one, other), (first, second) = divide.camps.kappa, divide.members, map(camp_name, divide.titles)
    said = (
        "{one:4} are {first}, and {other:4} are {second}. "
        "Kappa is {within:.2f} and {beside:.2f} within them, and {between:z.2f} between them."
    )
    values = {
        "one": one,
        "other": other,
        "within": kappa[0, 0],
        "beside": kappa[1, 1],
        "between": kappa[0, 1],
    }
    if divide.classes:
        said += (
            " Their labels differ on {part} items, most often where {first} says {says} and {second} "
            "{differs}."
        )
        part = Share(len(divide.items), divide.compared.sum())
        values |= {"part": part, "says": divide.classes[0][0], "differs": divide.classes[0][1]}
    return Message(said, first=first, second=second, **values)


def camp_name(title: str) -> Message:
    return Message("{title:s}" if title in ("camp 1", "camp 2") else "{title}", title=title)


def basis(diagnosis: Diagnosis) -> Message:
    """What the figures about sources go by."""
    votes, known = diagnosis.votes, diagnosis.known_items
    if diagnosis.reference:
        members = [name for name, member in zip(votes.sources, votes.in_reference, strict=True) if member]
        said = "The reference is {members:4}. The others are scored against it"
        said += ", and its members against each other." if len(members) > 1 else "."
        return Message(said + " {known:known label} outrank it." * bool(known), members=members, known=known)
    if diagnosis.divided:
        return WAYS_ON
    return Message("The figures go by {known:known label}." if known else UNCHECKED, known=known)


def groups(diagnosis: Diagnosis) -> Message | None:
    if len(diagnosis.once(comparison.members)) < 2:
        return None
    ranking = diagnosis.once(comparison.group_ranking)
    best, worst = ranking.order[[0, -1]]
    if ranking.camp[best] != ranking.camp[worst]:
        return None
    first, last = ranking.sources[best], ranking.sources[worst]
    said = "By group, {first} has a health of {top:z.2f}, and {last} {bottom:z.2f}: "
    said += "a clear difference." if last in ranking.contrast(first).worse else "no clear difference."
    return Message(
        said, first=first, last=last, top=ranking.figure.value[best], bottom=ranking.figure.value[worst]
    )


def label_accuracy(diagnosis: Diagnosis) -> Message | None:
    if (right := diagnosis.label_accuracy) is None:
        return None
    said = (
        "On {items:random item}, {value:.0%} of the labels are right (90% interval {low:.0%} to {high:.0%})."
    )
    if error := diagnosis.label_error:
        said += f" They are {error.value:.2f} grades off on average ({error.low:.2f} to {error.high:.2f})."
    return Message(said, **vars(right))


def gain(comparison: Comparison, stick: Yardstick, first: str, second: str) -> Message:
    """A difference on known labels, in words that claim no more than its interval does."""
    verdict = f"there is no clear difference between {first} and {second}"
    if comparison.clear:
        verdict = (
            f"{first} is clearly {'more' if comparison.difference > 0 else 'less'} accurate than {second}"
        )
    change = stick.gain_with_interval(comparison.difference, comparison.low, comparison.high)
    return Message(f"On {{items:known label}}, {verdict}: {change}.", items=comparison.items)


def pruning(diagnosis: Diagnosis) -> Message:
    stick = Yardstick(diagnosis.votes)
    if diagnosis.divided:
        return Message("No pruning is suggested until it is known which camp is right.")
    if not (suggested := diagnosis.suggestion).sources:
        return Message(f"No pruning is suggested: {stick.baseline} would not clearly gain.")
    said = f"Without {{sources:5}}, {stick.baseline} should be {stick.gain_with_interval(*suggested.gain)}."
    return Message(
        said if diagnosis.votes.ordered else said.replace("should be", "should gain"),
        sources=suggested.sources,
    )
