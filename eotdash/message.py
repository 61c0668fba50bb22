"""Something to tell the user, as a kind and its values. The floor that shows it writes the sentence.

The kind is a template. Its words are ours, and its values may be the user's, so each interface can quote
those in its own way, and none has to look for names in a finished sentence.

    Message("Took {values} as no vote{--abstain}.", values=["-", "?"])

| Field | Value | Plain text |
|---|---|---|
| `{name}` | text of the user's | 'spam' |
| `{names}`, `{names:12}` | several, of which 6 or so many are shown | 'a', 'b' and 3 more |
| `{word:s}` | text of ours | gold |
| `{n}`, `{x:.0%}` | a number | 1,200 |
| `{n:item}` | a number and its noun | 2 items |
| `{part}` | a `Share` | 41 of 50 (82%) |
| `{inner}` | a `Message`, or several | their sentences |
| `{--label}` | none: the option that corrects this | (--label) |
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, NamedTuple

from eotdash.wording import count, share, shortened


class Share(NamedTuple):
    part: float
    whole: float


@dataclass(frozen=True)
class Style:
    """How one interface writes a user's name, and names an option."""

    name: Callable[[str], str]
    option: Callable[[str], str] = lambda flag: ""
    longest_name: int = 60


TERMINAL = Style(repr, " ({})".format, 40)
PROSE = Style("“{}”".format)


class Message:
    def __init__(self, kind: str, /, **values: object) -> None:
        self.kind, self.values = kind, values

    def say(self, style: Style) -> str:
        parts = []
        for words, field, spec, _ in Formatter().parse(self.kind):
            parts.append(words)
            if field:
                is_option = field.startswith("--")
                parts.append(
                    style.option(field) if is_option else _say(self.values[field], spec or "", style)
                )
        return "".join(parts)

    def __str__(self) -> str:
        return self.say(TERMINAL)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


def _say(value: Any, spec: str, style: Style) -> str:
    match value:
        case Message():
            return value.say(style)
        case Share():
            return share(*value)
        case str():
            return value if spec == "s" else _names([value], 1, style)
        case [*parts] if not parts or isinstance(parts[0], Message):
            return " ".join(part.say(style) for part in parts)
        case [*names]:
            return _names(names, int(spec or 6), style)
    if len(spec) > 1 and spec.replace(" ", "").isalpha():
        return count(round(value), spec)
    return format(value, spec or ",")


def _names(names: Sequence[str], most: int, style: Style) -> str:
    short = shortened(names[:most], style.longest_name)
    parts = [style.name(short[name]) for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
