"""Items that compare two systems, as where a judge says which of two answers is better."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.arrays import Floats, Rows
from eotdash.votes import Votes

_SIDES = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"))
_ANSWERS = ("answer", "response", "output", "completion", "summary", "text")
_OUTCOME_WORDS = re.compile(
    r"\b(model|system|answer|response|output|assistant|option|is|wins?|much|slightly|better|preferred)\b"
)
_TIE = re.compile(r"\b(tied?|draw|equal|same|both|neither|none)\b|=")


@dataclass(frozen=True, eq=False)
class Matches:
    votes: Votes
    systems: tuple[str, ...]
    first: Rows
    """(N,) The system on each side."""
    second: Rows
    outcome: Floats
    """(d,) 1 for a class that says that the first side wins, −1 for the second, and 0 for a tie."""

    def own_system(self, source: str) -> int | None:
        """The system that a judge's name says it is. Of several, that with the longest name."""
        words = _words(source)
        starts = {
            "".join(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
        }
        named = [code for code, system in enumerate(self.systems) if "".join(_words(system)) in starts]
        return max(named, key=lambda code: len(self.systems[code]), default=None)


def find_matches(votes: Votes) -> Matches | None:
    """It takes two columns such as `system_a` and `system_b`, and classes such as A, B and tie."""
    columns = votes.items.columns
    for one, other in _paired_columns(columns):
        if any(word in one.casefold() for word in _ANSWERS) or (outcome := outcome_of(votes.classes)) is None:
            continue
        code, systems = pd.factorize(
            pd.concat([columns[one], columns[other]]).fillna("").str.strip(), sort=True
        )
        if 2 <= len(systems) <= max(len(columns) / 2, 2) and "" not in systems:
            return Matches(votes, tuple(systems), code[: len(columns)], code[len(columns) :], outcome)
    return None


def longer_side(columns: pd.DataFrame) -> Floats | None:
    """(N,) 1 where the first answer is the longer, and −1 where the second is. None without the answers."""
    for one, other in _paired_columns(columns):
        if any(word in one.casefold() for word in _ANSWERS):
            first, second = (columns[name].fillna("").str.len().to_numpy(float) for name in (one, other))
            return np.sign(first - second)
    if "text" in columns:
        answers = columns["text"].str.extract(r"(?s)\[A\](.*)\[B\](.*)")
        if answers[0].notna().any():
            return np.sign(answers[0].str.len() - answers[1].str.len()).fillna(0).to_numpy(float)
    return None


def _paired_columns(columns: pd.DataFrame) -> list[tuple[str, str]]:
    """Those whose names differ only in a word for the side."""
    by_words = {tuple(_words(name)): name for name in columns}
    return [
        (name, by_words[twin])
        for words, name in by_words.items()
        for first, second in _SIDES
        if first in words and (twin := tuple(second if word == first else word for word in words)) in by_words
    ]


def outcome_of(classes: tuple[str, ...]) -> Floats | None:
    """As `Matches.outcome`. None unless each class names a side or a tie."""
    for first, second in _SIDES:
        meaning = {first: 1, second: -1, f"{first} {second}": 1, f"{second} {first}": -1}
        said = [" ".join(_OUTCOME_WORDS.sub("", " ".join(_words(name))).split()) for name in classes]
        outcome = [
            0 if _TIE.search(name.casefold().replace("_", " ")) else meaning.get(words)
            for name, words in zip(classes, said, strict=True)
        ]
        if None not in outcome and {1, -1} <= set(outcome):
            return np.array(outcome, float)
    return None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z]$)", " ", name).casefold())
