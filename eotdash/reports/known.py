"""Sentences about the known labels: what the figures go by, and what the labels have shown."""

from collections import Counter

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.scoring import Comparison
from eotdash.message import Message
from eotdash.reports.yardstick import Yardstick
from eotdash.votes import Known, SourceKind

KIND_NAMES: dict[SourceKind, str] = {"person": "people", "model": "models", "rule": "rules"}
WAYS_ON = Message(
    "Sources are ranked within their camps, and neither camp is taken to be right. "
    "To go on, name a reference{--reference}, or label some random items."
)


def basis(diagnosis: Diagnosis) -> Message:
    """What the figures about sources go by."""
    votes, known = diagnosis.votes, diagnosis.votes.known
    if diagnosis.reference:
        said = "The reference is {members:4}. The others are scored against it"
        said += ", and its members against each other." if len(votes.roster.reference) > 1 else "."
        if len(known):
            said += " {known:known label} outrank it."
        return Message(said, members=votes.roster.reference, known=len(known))
    if diagnosis.divided:
        return WAYS_ON
    if known.drawn.any():
        return Message("The figures go by {known:known label}.", known=len(known))
    said = "The figures allow for mistakes that {kinds:s} tend to share{--kind}, which votes can't show."
    return Message(f"{said} {{next}}", kinds=kinds_in_words(diagnosis.kinds), next=how_to_measure(known))


def how_to_measure(known: Known) -> Message:
    """For a user with no random sample yet."""
    if not known.unsaid:
        return Message("Label 50 to 100 random items to find out.")
    said = (
        "If the items of your {count:known label} were drawn at random, say so{--random-sample}: "
        "they would then measure the labels, could correct the rest, and would narrow every interval."
    )
    return Message(said, count=known.unsaid)


def kinds_in_words(kinds: tuple[SourceKind, ...]) -> str:
    """Such as "people and models", the commonest first."""
    return " and ".join(KIND_NAMES[kind] for kind, _ in Counter(kinds).most_common())


def label_accuracy(diagnosis: Diagnosis) -> Message | None:
    if (right := diagnosis.measures.accuracy) is None:
        return None
    which = "known label" if diagnosis.votes.known.has_label.all() else "random item"
    said = (
        f"On {{items:{which}}}, {{value:.0%}} of the labels are right (90% interval {{low:.0%}} to "
        f"{{high:.0%}})."
    )
    if error := diagnosis.measures.error:
        said += f" They are {error.value:.2f} grades off on average ({error.low:.2f} to {error.high:.2f})."
    return Message(said, **vars(right))


def against_majority(diagnosis: Diagnosis) -> list[Message]:
    """The labels beside majority vote. Only a random sample is said to show which is the better."""
    if (score := diagnosis.measures.against_majority) is None:
        return []
    stick = Yardstick(diagnosis.votes)
    model, majority = stick.level(score.model_closeness), stick.level(score.majority_closeness)
    how = ", cross-validated" if score.cross_validated else ""
    counted = (
        f"{stick.name.capitalize()} on {{items:known label}}{how}: {model} ({stick.baseline}: {majority})."
    )
    if not score.drawn:
        counted += " That holds for those items alone, which may be unlike the rest."
        return [Message(counted, items=score.gain.items)]
    return [Message(counted, items=score.gain.items), gain(score.gain, stick, "the model", stick.baseline)]


def gain(comparison: Comparison, stick: Yardstick, first: str, second: str) -> Message:
    """A difference on known labels, in words that claim no more than its interval does."""
    verdict = f"there is no clear difference between {first} and {second}"
    if comparison.clear:
        verdict = (
            f"{first} is clearly {'more' if comparison.difference > 0 else 'less'} accurate than {second}"
        )
    change = stick.gain_with_interval(comparison.difference, comparison.low, comparison.high)
    return Message(f"On {{items:known label}}, {verdict}: {change}.", items=comparison.items)
