"""The sentences that lead a page and the command line's summary alike."""

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.checks import ENOUGH_CHECKS
from eotdash.analysis.groups import comparison
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.sources.rules import DROP, REWRITE, has_gold, rule_table
from eotdash.message import Message
from eotdash.reports.yardstick import Yardstick

FIGURES = {"health": ("a health", "z.2f"), "health_paper": ("an Eq. 3", "z.3g")}
DIVIDED = "The sources fall into two camps, and the votes can't say which is right."


def ranking_headline(diagnosis: Diagnosis, figure: str) -> tuple[Message, Message]:
    """Who is first and last, by the figure that they are ranked by, and then how sure that is."""
    whole = diagnosis.ranking_by(figure)
    ranking = whole.among(diagnosis.well_seen)
    if len(ranking.order) < 2:
        return Message("These votes can't tell the sources' quality apart."), Message("")
    if diagnosis.divide and diagnosis.divided:
        return Message(DIVIDED), what_divides(diagnosis.divide)
    if diagnosis.profiles.mostly_rules and not diagnosis.truth.told.any():
        return (
            Message("These sources are mostly rules, and their votes alone can't rank them reliably."),
            Message("A broad, wrong rule can look good, and make good ones look bad."),
        )
    first, last = (ranking.sources[each] for each in ranking.order[[0, -1]])
    top, bottom = (
        format(value, FIGURES[figure][1]) for value in ranking.figure.value[ranking.order[[0, -1]]]
    )
    values = {"first": first, "last": last, "figure": FIGURES[figure][0], "top": top, "bottom": bottom}
    seen = ranking.contrast(first)
    if not (seen.worse or whole.weaker):
        ends = (
            "{first} leads, with {figure:s} of {top:s}, and {last} trails at {bottom:s}, but that may be "
            "chance."
        )
        return Message("No source is clearly better than another."), Message(ends, **values)
    headline = "{first} ranks first, with {figure:s} of {top:s}. {last} ranks last, at {bottom:s}."
    if ranking.order[0] != whole.order[0] or ranking.order[-1] != whole.order[-1]:
        headline = f"Of the {len(ranking.order):,} sources with {ENOUGH_CHECKS} or more votes, {headline}"
    return Message(headline, **values), _how_sure(diagnosis, ranking.order[0], len(seen.alike), whole.weaker)


def _how_sure(diagnosis: Diagnosis, first: int, rivals: int, weaker: tuple[str, ...]) -> Message:
    name = "error" if diagnosis.votes.question.ordered else "accuracy"
    value, low, high = (each[first] for each in diagnosis.figures[name].columns(name).values())
    said = (
        "The first is about {value:.2f} grades off (90% interval {low:.2f} to {high:.2f})"
        if diagnosis.votes.question.ordered
        else "The first is right about {value:.0%} of the time (90% interval {low:.0%} to {high:.0%})"
    )
    said += ", and {rivals:other} may be as good. " if rivals else ". "
    said += (
        "Clearly weaker than the middle: {weaker:5}."
        if weaker
        else "No source is clearly weaker than the middle."
    )
    return Message(said, weaker=weaker, rivals=rivals, value=value, low=low, high=high)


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
            " Their labels differ on {items:item} ({part:.0%}), most often where {first} says {says} and "
            "{second} says {differs}."
        )
        values |= {"items": len(divide.items), "part": len(divide.items) / divide.compared.sum()}
        values |= {"says": divide.classes[0][0], "differs": divide.classes[0][1]}
    return Message(said, first=first, second=second, **values)


def camp_name(title: str) -> Message:
    return Message("{title:s}" if title in ("camp 1", "camp 2") else "{title}", title=title)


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


def rules(diagnosis: Diagnosis) -> tuple[Message, Message]:
    """Which to drop or rewrite, and why."""
    table = diagnosis.once(rule_table)
    if not has_gold(table):
        return (
            Message("Without known labels, the votes can't say which rules to drop."),
            Message("Label a hundred random items. Until then, read the rules with the most conflict first."),
        )
    drop, rewrite = (list(table.loc[table["advice"] == advice, "source"]) for advice in (DROP, REWRITE))
    if not drop and not rewrite:
        return Message("Known labels single out no rule to drop or rewrite."), Message("")
    said = "Majority vote is clearly better without {drop}, each taken alone. " * bool(drop)
    said += "Too often wrong, though dropping is no clear gain: {rewrite}. " * bool(rewrite)
    said += "Once you choose rules by known labels, scores on those labels flatter them."
    return (
        Message("Known labels single out {rules:rule} to drop or rewrite.", rules=len(drop) + len(rewrite)),
        Message(said, drop=drop, rewrite=rewrite),
    )


def pruning(diagnosis: Diagnosis) -> Message:
    stick = Yardstick(diagnosis.votes)
    if diagnosis.divided:
        return Message("No pruning is suggested until it is known which camp is right.")
    if not (suggested := diagnosis.suggestion).sources:
        return Message(f"No pruning is suggested: {stick.baseline} would not clearly gain.")
    said = f"Without {{sources:5}}, {stick.baseline} should be {stick.gain_with_interval(*suggested.gain)}."
    return Message(
        said if diagnosis.votes.question.ordered else said.replace("should be", "should gain"),
        sources=suggested.sources,
    )


def saving(diagnosis: Diagnosis) -> Message:
    """For whoever pays by the vote: what the clearly weaker sources cost, and what they add."""
    pruner, stick = diagnosis.pruner, Yardstick(diagnosis.votes)
    weaker = diagnosis.prunable_weaker
    if not weaker or diagnosis.divided or diagnosis.suggestion.sources:
        return Message("")
    before, after = pruner.outcome([]), pruner.outcome(weaker)
    said = (
        "Dropping the {weaker:source} clearly weaker than the middle would save {saved:.0%} of the votes, "
        f"and take {stick.baseline}'s estimated {stick.name} from {stick.level(before.accuracy)} to "
        f"{stick.level(after.accuracy)}."
    )
    return Message(said, weaker=len(weaker), saved=1 - after.votes / before.votes)
