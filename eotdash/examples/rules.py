"""Keyword rules run over invented comments. Each rule votes one class or stays silent."""

import numpy as np
import pandas as pd

from eotdash.votes import Votes

CLASSES = ("genuine", "spam")
ITEMS = 1500

# A phrase, and the chance that a genuine comment and a spam comment contain it.
_PHRASES = (
    ("Great video.", 0.3, 0.3),
    ("Thanks for explaining this.", 0.36, 0.03),
    ("The part at 2:40 made it clear.", 0.28, 0.01),
    ("Why does the second step work?", 0.3, 0.06),
    ("I tried the recipe at home.", 0.33, 0.04),
    ("Subscribe to my channel.", 0.02, 0.42),
    ("Win a prize today.", 0.01, 0.3),
    ("It is all free.", 0.09, 0.35),
    ("Follow the link in my profile.", 0.03, 0.38),
    ("Please share.", 0.12, 0.22),
)

# A rule's name, its pattern and its vote.
_RULES = (
    ("says thanks", "Thanks", "genuine"),
    ("cites a time", r"\d:\d\d", "genuine"),
    ("asks a question", r"\?", "genuine"),
    ("says I tried", "I tried", "genuine"),
    ("says great", "Great", "genuine"),
    ("under 110 characters", r"^.{0,109}$", "genuine"),
    ("says subscribe", "Subscribe", "spam"),
    ("says my channel", "my channel", "spam"),
    ("offers a prize", "prize", "spam"),
    ("says free", "free", "spam"),
    ("mentions a link", "link", "spam"),
    ("says please", "Please", "spam"),
)


def load() -> Votes:
    rng = np.random.default_rng(3)
    names = np.array([f"comment {number:04}" for number in range(1, ITEMS + 1)])
    truth = (rng.random(ITEMS) < 0.45).astype(int)
    phrases = np.array([phrase for phrase, *_ in _PHRASES])
    chances = np.array([chances for _, *chances in _PHRASES]).T[truth]
    used = rng.random(chances.shape) < chances
    text = pd.Series([" ".join(rng.permutation(phrases[row])) or "First!" for row in used], dtype="str")
    fired = pd.concat(
        pd.DataFrame({"item": names[text.str.contains(pattern)], "source": rule, "label": vote})
        for rule, pattern, vote in _RULES
    )
    votes = Votes.from_frame(fired, names.tolist(), classes=CLASSES)
    gold = votes.known.plus(np.arange(len(truth)), truth, teaches=False)
    return votes.with_known(gold).with_columns(pd.DataFrame({"text": text}))
