"""The sentences that lead a page and the command line's summary alike."""

from itertools import compress

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups import comparison
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.sources import same_work
from eotdash.message import Message
from eotdash.reports import one_source
from eotdash.tally.enough import ENOUGH_ITEMS

FIGURES = {"health": ("a health", "z.2f"), "health_paper": ("an Eq. 3", "z.3g")}
"""What each figure is called in a sentence, and its format."""
LARGEST_TEAM = 30
"""More sources than this are a crowd: nobody meets them one by one, or asks who is the very best."""
DIVIDED = "The sources fall into two camps, and the votes can't say which is right."


def ranking_headline(diagnosis: Diagnosis, figure: str) -> tuple[Message, Message]:
    """Who is first and last, by the figure that they are ranked by, and then how sure that is."""
    if len(diagnosis.votes.sources) == 1:
        return one_source.headline(diagnosis)
    whole = diagnosis.figures.ranking(figure)
    ranking = whole.contenders
    if len(ranking.order) < 2:
        return Message("These votes can't tell the sources' quality apart."), Message("")
    if diagnosis.divide and diagnosis.divided:
        return Message(DIVIDED), what_divides(diagnosis.divide)
    if diagnosis.profiles.mostly_rules and not diagnosis.truth.told.any():
        return (
            Message("These sources are mostly rules, and their votes alone can't rank them reliably."),
            Message("A broad, wrong rule can look good, and make good ones look bad."),
        )

    (called, form), best, worst = FIGURES[figure], ranking.order[0], ranking.order[-1]
    values = {
        "first": whole.first,
        "last": ranking.sources[worst],
        "figure": called,
        "top": format(ranking.figure.value[best], form),
        "bottom": format(ranking.figure.value[worst], form),
    }
    seen = ranking.contrast(ranking.sources[best])
    if not (seen.worse or whole.weaker):
        ends = (
            "{first} leads, with {figure:s} of {top:s}, and {last} trails at {bottom:s}, "
            "but that may be chance."
        )
        return Message("No source is clearly better than another."), Message(ends, **values)
    if len(ranking.order) > LARGEST_TEAM and whole.weaker and 2 * len(seen.alike) > len(ranking.order):
        lead = "Clearly weaker than the middle of the crowd: {weaker:5}."
        rest = "Most of the others can't be told apart: {first} leads, but {rivals:other} may be as good."
        return Message(lead, weaker=whole.weaker), Message(rest, first=whole.first, rivals=len(seen.alike))
    said = "{first} ranks first, with {figure:s} of {top:s}. {last} ranks last, at {bottom:s}."
    if (best, worst) != (whole.order[0], whole.order[-1]):
        among = f"with {ENOUGH_ITEMS} or more votes" if figure == "health" else "that can be compared"
        said = f"Of the {len(ranking.order):,} sources {among}, {said}"
    return Message(said, **values), _how_sure(diagnosis, best, len(seen.alike), whole.weaker)


def _how_sure(diagnosis: Diagnosis, first: int, rivals: int, weaker: tuple[str, ...]) -> Message:
    said = "The first is {right}"
    said += ", and {rivals:other} may be as good. " if rivals else ". "
    if weaker:
        said += "Clearly weaker than the middle: {weaker:4}."
    else:
        said += "No source is clearly weaker than the middle."
    return Message(said, right=one_source.how_right(diagnosis, first), weaker=weaker, rivals=rivals)


def uneven_work(diagnosis: Diagnosis) -> Message | None:
    """Whose items were unlike the team's, and what that does to their figures."""
    work = diagnosis.figures.work
    said: list[Message] = []

    def those_with(kind: str) -> list[str]:
        return list(compress(diagnosis.votes.sources, work == kind))

    # Beside some with harder items, it goes without saying that others had easier ones.
    for kind, moved in ((same_work.HARDER, "lower"), (same_work.EASIER, "raise")):
        if not said and (names := those_with(kind)):
            sentence = (
                "{names:3} had {kind:s}. Those {moved:s} accuracy, "
                "but health compares sources on the same items."
            )
            said.append(Message(sentence, names=names, kind=kind, moved=moved))
    if names := those_with(same_work.BREAKS_TIES):
        sentence = "{names:3} broke ties: voting only where others disagree is not counted against anyone."
        said.append(Message(sentence, names=names))
    return Message("{said}", said=said) if said else None


def what_divides(divide: Divide) -> Message:
    kappa, (first, second) = divide.camps.kappa, map(camp_name, divide.titles)
    who = Message(
        "{one:4} are {first}, and {other:4} are {second}. "
        "Kappa is {within:.2f} and {beside:.2f} within them, and {between:z.2f} between them.",
        one=divide.members[0],
        other=divide.members[1],
        first=first,
        second=second,
        within=kappa[0, 0],
        beside=kappa[1, 1],
        between=kappa[0, 1],
    )
    if not divide.classes:
        return who
    return Message(
        "{who} They differ on {items} of the {both:item} that both label, most often where {first} says "
        "{says} and {second} says {differs}.",
        who=who,
        items=len(divide.items),
        both=int(divide.compared.sum()),
        first=first,
        second=second,
        says=divide.classes[0][0],
        differs=divide.classes[0][1],
    )


def camp_name(title: str) -> Message:
    """A group's name is the user's text, and a number is ours."""
    return Message("{title:s}" if title in ("camp 1", "camp 2") else "{title}", title=title)


def groups(diagnosis: Diagnosis) -> Message | None:
    """The best of the user's groups beside the worst."""
    if len(diagnosis.once(comparison.members)) < 2:
        return None
    ranking = diagnosis.once(comparison.group_ranking)
    best, worst = ranking.order[[0, -1]]
    if ranking.league[best] != ranking.league[worst]:
        return None
    first, last = ranking.sources[best], ranking.sources[worst]
    said = "By group, {first} has a health of {top:z.2f}, and {last} {bottom:z.2f}: "
    said += "a clear difference." if last in ranking.contrast(first).worse else "no clear difference."
    top, bottom = ranking.figure.value[[best, worst]]
    return Message(said, first=first, last=last, top=top, bottom=bottom)
