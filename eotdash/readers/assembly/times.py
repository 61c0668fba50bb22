"""When each vote was cast, in UTC."""

import re
import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from eotdash.message import Message
from eotdash.readers.cells import is_number
from eotdash.readers.column import Column

Times = NDArray[np.datetime64]
_DAY_AND_MONTH = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d")
_COMPACT_DATE = re.compile(r"20\d\d[01]\d[0-3]\d(\d{6})?")
_SECONDS_SINCE_1970 = (1e8, 1e10)  # From 1973 to 2286. Smaller numbers are durations.
_SPREADSHEET_DAYS = (36_526, 60_000)  # From 2000.
_ZONES = {"UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "JST": 9, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
_ZONES |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONE = re.compile(rf" ?\b({'|'.join(_ZONES)})(?:([-+]\d\d?):?(\d\d)?)?\b| \([\w ]+\)$")


def no_times(count: int) -> Times:
    return np.full(count, np.datetime64("NaT", "us"))


def read_times(column: Column, name: str, day_first: bool | None) -> tuple[Times, Message | None]:
    """The times, NaT where there is none, and any doubt about them."""
    # A time of 0 is how many programs write none.
    texts = pd.Index(column.texts, dtype="str")
    texts = texts.where(~texts.isin(("0", "0.0", "-1")), "")
    some = [text for text in texts[:20] if text]
    if sum(is_number(text) and not _COMPACT_DATE.fullmatch(text) for text in some) > len(some) / 2:
        return _from_numbers(pd.to_numeric(texts, errors="coerce").to_numpy(float))[column.codes], None
    times = _parse(texts, bool(day_first))
    if day_first is None and (example := next(filter(_DAY_AND_MONTH.match, column.texts), None)):
        other = _parse(texts, True)
        unread, other_unread = np.isnat(times).sum(), np.isnat(other).sum()
        if unread == other_unread and not np.array_equal(times, other, equal_nan=True):
            kind = "Left out the dates in {name}: does {date} start with the day or the month? "
            kind += "Say which{--day-first or --month-first}."
            return no_times(len(column)), Message(kind, name=name, date=example)
        times = other if other_unread < unread else times
    odd = texts[(texts != "") & np.isnat(times)]
    doubt = Message(
        "Some times in {name} could not be read, such as {text}.", name=name, text="".join(odd[:1])
    )
    return times[column.codes], doubt if len(odd) else None


def _from_numbers(numbers: NDArray[np.float64]) -> Times:
    is_days = (numbers > _SPREADSHEET_DAYS[0]) & (numbers < _SPREADSHEET_DAYS[1])
    seconds = (
        np.round((numbers - 25_569) * 86_400, 3) if is_days.sum() == np.isfinite(numbers).sum() else numbers
    )
    for _ in range(3):  # Or thousandths, millionths or billionths of one.
        seconds = np.where(seconds > 10 * _SECONDS_SINCE_1970[1], seconds / 1000, seconds)
    known = (seconds > _SECONDS_SINCE_1970[0]) & (seconds < _SECONDS_SINCE_1970[1])
    times = no_times(len(numbers))
    times[known] = (seconds[known] * 1e6).astype("datetime64[us]")
    return times


def _parse(texts: pd.Index, day_first: bool) -> Times:
    """ISO's spelling, and then that of each time still unread, since a column may mix a few."""
    times, left = _read(texts, "ISO8601"), texts != ""
    left &= np.isnat(times)
    texts = (
        pd.Index([_with_offset(t) if odd else t for t, odd in zip(texts, left, strict=True)])
        if left.any()
        else texts
    )
    for _ in range(12):
        if not left.any():
            break
        position = left.argmax()
        times[left] = _read(texts[left], _pattern(texts[position][:60], day_first))
        left &= np.isnat(times)
        left[position] = False
    return times


def _pattern(text: str, day_first: bool) -> str:
    """A date that starts with its year goes on with the month."""
    date = re.match(r"\d\d?([-/.])\d\d?\1(\d{4}|\d\d)", text)
    with warnings.catch_warnings(action="ignore"):
        # pandas guesses a twelve-hour clock only from a morning.
        found = guess_datetime_format(
            re.sub(
                r"\b[AP]M\b", "AM", "2024-01-02" + text[date.end() :] if date else text, flags=re.I
            ).replace(" 12:", " 11:")
        )
    if not date or not found:
        return found or "ISO8601"
    parts = (*(("%d", "%m") if day_first else ("%m", "%d")), "%Y" if len(date[2]) == 4 else "%y")
    return date[1].join(parts) + found.removeprefix("%Y-%m-%d")


def _read(texts: pd.Index, pattern: str) -> Times:
    parsed = pd.to_datetime(texts, format=pattern, utc=True, errors="coerce")
    return parsed.tz_localize(None).to_numpy().astype("datetime64[us]")


def _with_offset(text: str) -> str:
    """Date libraries don't take a zone by its initials, and take GMT+1 to be west of Greenwich."""
    text = re.sub(r"(?<=\d)_(?=\d)", " ", text.replace("\u202f", " "))
    if (zone := _ZONE.search(text)) is None or not zone[1]:
        return _ZONE.sub("", text)
    return f"{_ZONE.sub('', text)} {int(zone[2] or _ZONES[zone[1]]):+03d}{zone[3] or '00'}"
