"""A cell as text, and a column as categories of text, so that the work is per distinct value."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eotdash.arrays import Mask

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\ufeff\u200b\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
# numpy.savetxt writes 1 as 1.000000000000000000e+00. An id such as 12e3 or 007 is left alone.
_WHOLE_WITH_POINT = re.compile(r"-?(0|[1-9]\d*)[.,]0{1,2}|-?\d(\.\d+)?[eE][-+]\d\d", re.ASCII)


def tidy(value: Any) -> str:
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
        return tidy(json.dumps(value, ensure_ascii=False, default=str)) if value else ""
    return str(value)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def without_point(text: str) -> str:
    """ "2.0" as "2": a column of whole numbers with a gap in it is saved that way."""
    if not _WHOLE_WITH_POINT.fullmatch(text):
        return text
    return tidy(float(text)) if "e" in text.lower() else re.split("[.,]", text)[0]


def fold(text: str) -> str:
    """The same for all the spellings of one name."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())
    return without_point(plain.removesuffix(".") or plain)


def column_from_codes(codes: NDArray[np.integer], texts: Sequence[str]) -> pd.Series:
    """`texts[codes]`, where the texts may repeat."""
    merged, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Series(
        pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object), validate=False)
    )


def text_column(values: Iterable[Any]) -> pd.Series:
    if not isinstance(values, pd.Series) or values.dtype == object:
        values = np.array([tidy(value) for value in values], dtype=object)
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return column_from_codes(codes, [tidy(value) for value in distinct])


def recode(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    return column_from_codes(codes_of(column), [change(text) for text in column.cat.categories])


def codes_of(column: pd.Series) -> NDArray[np.integer]:
    return column.array.codes


def look_up(column: pd.Series, value_of: Callable[[str], Any], dtype: Any = np.int32) -> NDArray[Any]:
    """`value_of` each cell."""
    return np.array([value_of(text) for text in column.cat.categories], dtype=dtype)[codes_of(column)]


def is_filled(column: pd.Series) -> Mask:
    return look_up(column, bool, bool)


def count_values(column: pd.Series, rows: Mask | slice = slice(None)) -> Counter[str]:
    """How often each value occurs, the empty one aside."""
    counts = np.bincount(codes_of(column)[rows], minlength=len(column.cat.categories)).tolist()
    return Counter({text: n for text, n in zip(column.cat.categories, counts, strict=True) if text and n})


def id_column(column: pd.Series) -> pd.Series:
    """Ids such as 12.0 become 12, unless they stand beside ids such as 12.1."""
    dotted = [text for text in column.cat.categories if "." in text]
    return recode(column, without_point) if dotted and all(without_point(t) != t for t in dotted) else column


def is_prose(counts: Counter[str], items: int | None = None) -> bool:
    """Whether these values read as free text, ids or measurements, and not as classes.

    A class may be a whole sentence. What gives text away is that it seldom repeats, or only within an item.
    """
    distinct, total = len(counts), counts.total()
    sample = list(counts)[:200]
    if distinct > 25 and all(map(is_number, sample)) and any("." in without_point(text) for text in sample):
        return True
    if _are_wordy(sample):
        return 4 <= distinct == total or distinct >= max(10, 0.8 * min(total, items or total))
    return distinct > 30 and distinct > total * 0.7


def reads_as_text(column: pd.Series) -> bool:
    """For a column about the items, in which each text may stand once per vote."""
    counts = count_values(column)
    sample = list(counts)[:200]
    return len(counts) > counts.total() / 50 and _are_wordy(sample) and any(" " in text for text in sample)


def _are_wordy(texts: Sequence[str]) -> bool:
    return sum(len(text.split()) >= 4 or len(text) > 60 for text in texts) > len(texts) / 2
