"""What one cell says: its text, its plain spelling, and the classes that it picks."""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from eotdash.readers.thresholds import ENOUGH, FEW_CLASSES, FIRST_VALUES, LONG_TEXT, MANY_CLASSES, MOST, WORDY

Picks = dict[str, tuple[str, ...]]
NOTHING_TICKED = "[]"

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\ufeff\u200b\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
# numpy.savetxt writes 1 as 1.000000000000000000e+00. An id such as 12e3 or 007 is left alone.
_WHOLE_WITH_POINT = re.compile(r"-?(0|[1-9]\d*)[.,]0{1,2}|-?\d(\.\d+)?[eE][-+]\d\d", re.ASCII)
_ENTRY = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++\.?+\d*+|nan|None|True|False"""
_FLAT_LIST = re.compile(rf"[\[{{(]\s*+(?:(?:{_ENTRY})[\s,]*+)*+[\]}})]")
_VERDICT = re.compile(
    r"(?:(?i:verdict|answer|label|score|rating)\W+)?[*\[]*(-?[^\W_][\w ]{0,24}?)[*\]]*"
    r"(?::|\s[-–—(]|[.!]\s|\n|,? (?=because |since ))(.+)",
    re.S,
)


def tidy(value: object) -> str:
    """What a person would say the cell holds: "" for nothing, and 2 for 2.0."""
    if isinstance(value, str):
        if value.isascii() and value.isprintable():
            return value.strip()
        return unicodedata.normalize("NFC", _INVISIBLE.sub("", value)).strip()
    if value is None or value is pd.NA or value is pd.NaT or isinstance(value, bytes):
        return ""
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, list | dict):
        return "" if value == {} else tidy(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


def answer(picked: object) -> str:
    """One class as itself, and several or none as a list."""
    return tidy(picked[0] if isinstance(picked, list) and len(picked) == 1 else picked)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def as_number(text: str) -> float:
    """The number in a cell, with a decimal point or comma. NaN where there is none."""
    plain = unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-")
    return float(plain) if is_number(plain) else math.nan


def without_point(text: str) -> str:
    """ "2.0" as "2": a column of whole numbers with a gap in it is saved that way."""
    if not _WHOLE_WITH_POINT.fullmatch(text):
        return text
    return tidy(float(text)) if "e" in text.lower() else re.split("[.,]", text)[0]


def fold(text: str) -> str:
    """The same for all the spellings of one name."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())
    return without_point(plain.removesuffix(".") or plain)


def parsed(text: str) -> Any:
    """The list or record in a cell, as JSON, Python or NumPy writes it. Else the text."""
    if text in ("()", "set()"):
        return []
    if not text.startswith(("[", "{", "('")):
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    code = text.replace("} {", "}, {").replace("}\n {", "}, {")
    if _FLAT_LIST.fullmatch(text):  # NumPy puts no commas between the entries.
        code = "[" + ",".join("None" if e == "nan" else e for e in re.findall(_ENTRY, text)) + "]"
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return json.loads(json.dumps(ast.literal_eval(code)))
    return text


def is_prose(counts: Counter[str], items: int | None = None) -> bool:
    """Whether these values read as free text, ids or measurements, and not as classes.

    A class may be a whole sentence. What gives text away is that it seldom repeats, or only within an item.
    """
    distinct, total = len(counts), counts.total()
    sample = list(islice(counts, FIRST_VALUES))
    if (
        distinct > MANY_CLASSES
        and all(map(is_number, sample))
        and any("." in without_point(text) for text in sample)
    ):
        return True
    if are_wordy(sample):
        return WORDY <= distinct == total or distinct > max(ENOUGH, MOST * min(total, items or total))
    return distinct > max(MANY_CLASSES, MOST * total)


def are_wordy(texts: Sequence[str]) -> bool:
    return sum(len(text) > LONG_TEXT or len(text.split()) >= WORDY for text in texts) > len(texts) / 2


def lists_among(values: Collection[str]) -> Picks:
    """The entries of each value that is a list: in brackets, or of classes that also stand alone."""
    lists = {
        value: tuple(filter(None, map(tidy, entries)))
        for value in values
        if isinstance(entries := parsed(value), list) and not any(isinstance(e, list | dict) for e in entries)
    }
    rest = [value for value in values if value not in lists]
    for separator in "|#;,\n":
        split = {
            value: tuple(filter(None, map(str.strip, value.split(separator))))
            for value in rest
            if separator in value
        }
        if not split or all(re.fullmatch(r"-?\d+,[05]0?", value) for value in split):  # A decimal comma.
            continue
        uses = Counter(fold(entry) for entries in split.values() for entry in entries)
        alone = {fold(value) for value in rest} & uses.keys()
        joins_classes = any(len(each) > 1 and alone.issuperset(map(fold, each)) for each in split.values())
        mixes_freely = len(uses) < MOST * len(split) and len(set(map(len, split.values()))) > 1
        if (joins_classes and len(alone) >= len(uses) / 2) or (mixes_freely and not are_wordy(list(uses))):
            return lists | split
    return lists


def verdicts_among(values: Collection[str]) -> Picks:
    """The class in each value such as "PASS: it is right". A class with one fixed gloss stays whole."""
    matches = ((value, _VERDICT.fullmatch(value)) for value in values if " " in value)
    found: Picks = {
        value: (match[1].strip(),)
        for value, match in matches
        if match and len(match[2].split()) >= (2 if value.endswith((".", "!")) else WORDY + 1)
    }
    heads = {fold(head) for (head,) in found.values()}
    classes = heads | {fold(value) for value in values if value not in found}
    return found if len(found) > len(heads) and 1 < len(classes) <= FEW_CLASSES else {}
