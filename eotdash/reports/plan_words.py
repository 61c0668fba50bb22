"""A plan in words: its name, and the rule by which a person can follow it."""

from collections.abc import Iterable

from eotdash.analysis.plans.kinds import (
    Ask,
    AskAny,
    PassDisputed,
    PassUnsure,
    Plan,
    SecondOpinion,
    Today,
    Weigh,
)
from eotdash.analysis.plans.trial import Trial
from eotdash.message import Message

MOST_NAMED = 3
"""A longer list of sources is counted in a plan's name, and spelled out in its rule."""


def plan_name(plan: Plan, trial: Trial) -> Message:
    """A few words that tell it from the other plans."""
    match plan:
        case Today():
            return Message("Today: weigh every vote")
        case Ask(sources=(_,)):
            return Message("{source} alone", source=_named(plan.sources, trial))
        case AskAny(most=1):
            return _bought(plan, trial)
        case Ask() | AskAny():
            vote = "The median" if trial.votes.question.ordered else "The majority"
            return Message("{vote:s} of {votes}", vote=vote, votes=_bought(plan, trial))
        case Weigh(buying=Ask() | AskAny(most=None)):
            return Message("Weigh the votes of {sources}", sources=_bought(plan.buying, trial))
        case Weigh():
            return Message("Buy {votes}, and weigh them", votes=_bought(plan.buying, trial))
        case PassUnsure():
            return Message(
                "{first}, passing its least sure {passed:.0%} to {then}",
                first=_named([plan.first], trial),
                passed=1 - plan.is_sure(trial).mean(),
                then=_bought(plan.then, trial),
            )
        case PassDisputed():
            said = "{pair}, passing their disagreements to {then}"
            return Message(said, pair=_named(plan.pair, trial), then=_bought(plan.then, trial))
        case SecondOpinion():
            said = "{start}, and their disagreements to {then}"
            return Message(said, start=plan_name(plan.first_step, trial), then=_bought(plan.then, trial))


def plan_rule(plan: Plan, trial: Trial, most_named: int = 10_000) -> Message:
    """What to do with each item. Only the plans that weigh votes need eotdash."""
    return Message("{steps}", steps=_steps(plan, trial, most_named))


def _steps(plan: Plan, trial: Trial, most_named: int) -> list[Message]:
    match plan:
        case Today():
            return [Message("Ask as you do now, and take the labels of the fit.")]
        case Ask() | AskAny():
            return [_asking(plan, trial, most_named), _deciding(plan, trial)]
        case Weigh():
            weigh = Message("Let this fit weigh the votes: on Labels, or with eotdash predict.")
            return [_asking(plan.buying, trial, most_named), weigh]
        case PassUnsure():
            start = [_if_sure(plan, trial)]
        case PassDisputed():
            said = "Ask {pair}. If they agree, take their answer."
            start = [Message(said, pair=_named(plan.pair, trial))]
        case SecondOpinion():
            said = "If not, ask {second}, and if the two agree, take their answer."
            start = [
                _if_sure(plan.first_step, trial),
                Message(said, second=_named(plan.checked.pair[1:], trial)),
            ]
    passed = Message("Pass on the other items.")
    last = Message("Where that brings no answer, keep the first one.")
    return [*start, passed, *_steps(plan.then, trial, most_named), last]


def _if_sure(plan: PassUnsure, trial: Trial) -> Message:
    said = "Ask {first}. If its confidence is {threshold:s} or more, take its answer."
    return Message(said, first=_named([plan.first], trial), threshold=repr(plan.threshold).removesuffix(".0"))


def _asking(plan: Ask | AskAny, trial: Trial, most_named: int) -> Message:
    if isinstance(plan, Ask):
        return Message(f"Ask {{sources:{most_named}}}.", sources=_named(plan.sources, trial))
    if plan.most is None:
        said = "Let each source vote as it does now"
    elif plan.lead is None:
        said = "Buy {most:vote} on each item"
    else:
        said = "Buy one vote at a time until an answer leads by {lead}, or the item has {most}"
    dropped = sorted(_named(trial.voters - plan.sources, trial))
    kept = sorted(_named(plan.sources, trial))
    if not dropped:
        said += "."
    elif len(dropped) < len(kept):
        said += f". Leave out {{dropped:{most_named}}}."
    else:
        said += f". Keep only {{kept:{most_named}}}."
    return Message(said, most=plan.most, lead=plan.lead, dropped=dropped, kept=kept)


def _deciding(plan: Ask | AskAny, trial: Trial) -> Message:
    has_one_vote = len(plan.sources) == 1 if isinstance(plan, Ask) else plan.most == 1
    if has_one_vote:
        return Message("Take its answer.")
    answer = "the middle grade" if trial.votes.question.ordered else "the commonest answer"
    first = "of the source named first" if isinstance(plan, Ask) else "that came first"
    return Message(f"Take {answer}, and of those that tie, the one {first}.")


def _bought(plan: Ask | AskAny, trial: Trial) -> Message:
    """The votes that it buys, as a noun."""
    if isinstance(plan, Ask):
        if len(plan.sources) <= MOST_NAMED:
            return Message("{sources}", sources=_named(plan.sources, trial))
        return Message("the best {kept:source}", kept=len(plan.sources))
    if plan.lead is not None:
        return Message(
            "votes until one answer leads by {lead}{among}", lead=plan.lead, among=_among(plan, trial)
        )
    if plan.most is not None:
        return Message("{most:vote} an item{among}", most=plan.most, among=_among(plan, trial))
    if plan.sources == trial.voters:
        return Message("every vote")
    return Message("{kept} of the {all:source}", kept=len(plan.sources), all=len(trial.voters))


def _among(plan: AskAny, trial: Trial) -> Message:
    if plan.sources == trial.voters:
        return Message("")
    return Message(", from {kept} of the {all:source}", kept=len(plan.sources), all=len(trial.voters))


def _named(sources: Iterable[int], trial: Trial) -> list[str]:
    return [trial.votes.sources[source] for source in sources]
