"""Invented support tickets: the items of the simulated annotator team."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eotdash.arrays import Mask

CLASSES = ("account", "billing", "bug", "refund", "shipping")

_REQUESTS = {
    "account": (
        "I can't sign in since I changed my email address.",
        "How do I add a second user to our profile?",
        "Please close my profile and delete my details.",
        "The password reset message never reaches me.",
        "I have a new phone and can't get my sign-in code.",
    ),
    "billing": (
        "The invoice for the {thing} shows the wrong company name.",
        "Which card will be charged for the {thing}?",
        "I need a receipt with the tax shown for the {thing}.",
        "Can I pay for the {thing} in three instalments?",
        "My bank declined the payment for the {thing}.",
    ),
    "bug": (
        "The app closes whenever I open the page for the {thing}.",
        "The basket shows an error when I add the {thing}.",
        "Searching for the {thing} gives me a blank screen.",
        "The photos of the {thing} never finish loading.",
        "The order button does nothing since the last update.",
    ),
    "refund": (
        "I sent the {thing} back and would like my money returned.",
        "The {thing} is not as described. Please pay me back.",
        "I cancelled the {thing} the same day. When do I get the money?",
        "I'd rather have my money back than a new {thing}.",
        "You received my returned {thing}, but nothing has reached my bank.",
    ),
    "shipping": (
        "The {thing} was due on Monday and has not arrived.",
        "Can you send the {thing} to my office instead?",
        "Tracking for the {thing} has not moved in a week.",
        "The courier left my {thing} at the wrong door.",
        "Is there a faster delivery for the {thing}?",
    ),
}
_BILLING_OR_REFUND = (
    "I was charged twice for the {thing}.",
    "The {thing} cost more than the price on the page.",
    "My discount was not taken off the {thing}.",
    "There is a charge for a {thing} that I don't recognise.",
)
_THINGS = ("desk lamp", "kettle", "backpack", "keyboard", "rain jacket", "bookshelf", "tent", "toaster")
_OPENINGS = ("", "", "Hello. ", "Good morning. ", "Second time asking. ", "Quick question. ")
_CLOSINGS = ("", "", " Thanks.", " Please help.", " It is rather urgent.", " Let me know.")


def write_tickets(rng: np.random.Generator, truth: NDArray[np.intp], vague: Mask) -> pd.DataFrame:
    """A text and a channel for each item. A vague one reads as billing and as refund alike."""
    texts = [
        rng.choice(_OPENINGS)
        + rng.choice(_BILLING_OR_REFUND if is_vague else _REQUESTS[CLASSES[true]]).format(
            thing=rng.choice(_THINGS)
        )
        + rng.choice(_CLOSINGS)
        for true, is_vague in zip(truth, vague, strict=True)
    ]
    channel = rng.choice(["email", "chat", "phone"], len(truth), p=[0.45, 0.35, 0.2])
    return pd.DataFrame({"text": texts, "channel": channel}, dtype="str")
