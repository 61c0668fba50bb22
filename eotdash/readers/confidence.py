"""How sure a source was of a vote, as a number for which higher is surer."""

import numpy as np

from eotdash.arrays import Floats
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import as_number, fold
from eotdash.readers.column import Column

_WORDS = {
    0.05: "guess, guessing, guessed, no idea",
    0.25: "low, l, weak, unsure, uncertain, unconfident, doubtful, no, false",
    0.5: "medium, m, med, mid, moderate, maybe, possibly, neutral",
    0.65: "probably, probable, likely",
    0.8: "high, h, strong, sure, confident, yes, true",
    0.95: "certain, definite, definitely, positive",
}
_LEVEL = {word: level for level, words in _WORDS.items() for word in words.split(", ")}
_STRENGTH = {"very": 1.3, "highly": 1.3, "somewhat": 0.1, "moderately": 0.1, "slightly": -0.3}
_STRENGTH |= dict.fromkeys(("extremely", "completely", "absolutely", "totally"), 1.6)
_STRENGTH |= dict.fromkeys(("fairly", "pretty", "quite", "mostly", "rather"), 0.6)
"""How far from the middle a word stands with one of these before it, where alone it stands at 1."""


def read_confidence(column: Column) -> tuple[Floats, list[Message]]:
    """Numbers stay as they are, and words become numbers from 0 to 1. NaN where a cell gives neither."""
    # 85% is 0.85, unless it stands among bare percentages.
    hundred = 1 if any(as_number(text) > 1 for text in column.some) else 100
    with np.errstate(over="ignore"):
        values = np.array([_confidence(text, hundred) for text in column.texts], np.float32)
    values[np.isinf(values)] = np.nan
    unread = [column.texts[code] for code in np.flatnonzero(np.isnan(values))]
    unread = [text for text in unread if text and fold(text) not in names.NO_VALUE]
    doubt = Message("Confidences such as {values:3} could not be read. Those votes have none.", values=unread)
    return values[column.codes], [doubt] if unread else []


def _confidence(text: str, hundred: int) -> float:
    if not np.isnan(number := as_number(text)):
        return number
    if text.endswith("%"):
        return as_number(text[:-1].strip()) / hundred
    if text[:1].isdecimal():  # "4 - sure", "4/5"
        return as_number(text.replace("/", " ").replace("-", " ").split()[0].rstrip(":."))
    return _from_words([word for word in names.words(text) if word != "confidence"])


def _from_words(words: list[str]) -> float:
    if (level := _LEVEL.get(" ".join(words))) is not None:
        return level
    if len(words) < 2 or words[-1] not in _LEVEL:
        return np.nan
    if words[0] == "not":
        return 0.1 if "all" in words else 0.35 if len(words) > 2 else _LEVEL["unsure"]
    lean = _LEVEL[words[-1]] - 0.5
    return float(np.clip(0.5 + lean * _STRENGTH.get(words[0], np.nan), 0, 1))
