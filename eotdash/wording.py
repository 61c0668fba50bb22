"""Numbers and names inside plain sentences. `ui.widgets.text` makes a sentence safe for Markdown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from os.path import commonprefix

import regex

LONGEST_STEM = 50
"""Characters. At four bytes each, a file's name stays under the 255 bytes that file systems allow."""
_LEAD_IN = 3
"""Characters kept before the first in which two long names differ."""
_ROUNDING_ERROR = 1e-9


def count(number: int, noun: str, plural: str | None = None) -> str:
    """1 item, 1,200 items, 3 classes."""
    plural = plural or noun + ("es" if noun.endswith(("s", "ch")) else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def share(part: float, whole: float) -> str:
    """41 of 50 (82%). Nearly all is never rounded to all, nor a few to none."""
    if not whole:
        return "0 of 0"
    fraction = part / whole
    percent = f"{fraction:.0%}"
    if percent == "100%" and fraction < 1 - _ROUNDING_ERROR:
        percent = "over 99%"
    elif percent == "0%" and fraction > _ROUNDING_ERROR:
        percent = "under 1%"
    return f"{part:,.0f} of {whole:,.0f} ({percent})"


def points(change: float, decimals: int = 0) -> str:
    """A change of share in percentage points, with its sign."""
    return f"{100 * change:+z.{decimals}f}"


def in_grades(size: float) -> str:
    """Half a grade, a grade, 1.4 grades."""
    words = {"0.3": "a third of a grade", "0.5": "half a grade", "1.0": "a grade"}
    return words.get(f"{size:.1f}", f"{size:.1f} grades")


def listed(names: Sequence[str], most: int = 6) -> str:
    """A few of the user's names, quoted and cut short, for a one-line message."""
    short = shortened(names[:most], 40)
    shown = [repr(short[name]) for name in names[:most]]
    return ", ".join(shown) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def shortened(names: Iterable[str], letters: int) -> dict[str, str]:
    """A short form for each name. Names with a long start in common lose their middles, to stay distinct."""
    ordered, head = sorted(set(names)), letters // 3
    short = {}
    for place, name in enumerate(ordered):
        beside = ordered[max(place - 1, 0) : place] + ordered[place + 1 : place + 2]
        shared = max((len(commonprefix([name, other])) for other in beside), default=0)  # noqa: RUF071
        if len(name) <= letters or shared < letters - head:
            short[name] = name if len(name) <= letters else name[: letters - 1] + "…"
        else:
            room = letters - head - 1
            rest = name[min(shared - _LEAD_IN, len(name) - room) :]
            if len(rest) > room:
                rest = rest[: room - 1] + "…"
            short[name] = f"{name[:head]}…{rest}"
    # Names that part in several places may still meet, and then stay whole.
    taken = Counter(short.values())
    return {name: cut if taken[cut] == 1 else name for name, cut in short.items()}


def file_stem(name: str) -> str:
    """The name with only what every file system takes, in any script."""
    return regex.sub(r"\W+", "-", name).strip("-")[:LONGEST_STEM]
