"""Numbers and names inside plain sentences. `ui.widgets.text` makes a sentence safe for Markdown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from os.path import commonprefix

import regex


def count(number: int, noun: str, plural: str | None = None) -> str:
    """1 item, 1,200 items, 3 classes."""
    plural = plural or noun + ("es" if noun.endswith(("s", "ch")) else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def share(part: float, whole: float) -> str:
    """41 of 50 (82%). Nearly all is never rounded to all, nor a few to none."""
    fraction = part / whole
    percent = "over 99%" if 0.995 <= fraction < 1 - 1e-9 else f"{fraction:.0%}"
    return f"{part:,.0f} of {whole:,.0f} ({'under 1%' if 1e-9 < fraction <= 0.005 else percent})"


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
    """Each name in about so many letters: its start, and then where it parts from the names most like it."""
    ordered, head = sorted(set(names)), letters // 3
    short = {}
    for place, name in enumerate(ordered):
        beside = ordered[max(place - 1, 0) : place] + ordered[place + 1 : place + 2]
        shared = max((len(commonprefix([name, other])) for other in beside), default=0)  # noqa: RUF071
        if len(name) <= letters or shared < letters - head:
            short[name] = name if len(name) <= letters else name[: letters - 1] + "…"
        else:
            start = min(shared - 3, len(name) - (letters - head - 1))
            rest = name[start:]
            short[name] = (
                f"{name[:head]}…{rest if len(rest) < letters - head else rest[: letters - head - 2] + '…'}"
            )
    # Names that part in several places may still meet, and then stay whole.
    taken = Counter(short.values())
    return {name: cut if taken[cut] == 1 else name for name, cut in short.items()}


def file_stem(name: str) -> str:
    """The name with only what every file system takes, in any script."""
    return regex.sub(r"\W+", "-", name).strip("-")[:50]
