"""Whether to go on labelling, in a sentence."""

from eotdash.analysis.known.firmness import ENOUGH, Firmness
from eotdash.message import Message

_STATES = {
    "random": "The labels' accuracy is known to ±{points:.0f} points.",
    "best-source": "Taking the leader is expected to lose {points:.1f} points against the true best.",
    "totals": "Each class's share is known to ±{points:.0f} points.",
    "labels": "The most doubtful label that is left is wrong about {doubt:.0%} of the time.",
}


def when_to_stop(firm: Firmness) -> Message:
    if firm.aim != "labels" and not firm.drawn:
        return Message(
            "Each answer counts at once, and you can stop at any time. 50 to 100 are usually enough."
        )
    said = _STATES[firm.aim]
    if firm.aim == "best-source" and round(100 * firm.doubt, 1) == 0:
        said = "The leader is all but sure to be the best."
    if firm.enough:
        said = "You can stop here. " + said
    elif firm.more is not None:
        said += " About {more} more labels would bring that within ±{wanted:.0f}."
    return Message(
        said, points=100 * firm.doubt, doubt=firm.doubt, more=firm.more, wanted=100 * ENOUGH[firm.aim]
    )
