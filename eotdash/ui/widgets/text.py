"""Users' names inside the Markdown that Streamlit renders in headings, captions, alerts and labels."""

import re
from collections.abc import Sequence

from eotdash.message import Message, Style

# Letters and digits, with only the punctuation that Markdown leaves alone between and around them.
_PLAIN_WORD = re.compile(r"""[("'“‘]*(?!www\.)(?:[^\W_]+(?:[.,'’/%-][^\W_]+)*)?[)"'”’%.,;:?!]*|[/&]""", re.I)


def code(name: str) -> str:
    """The name as an inline code span, the only form in which Streamlit interprets none of it."""
    line = " ".join(str(name).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def code_list(names: Sequence[str], most: int = 5) -> str:
    """`a`, `b` and `c`, or past `most` of them, `a`, `b` and 7 more."""
    parts = [code(name) for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def literal(sentence: str) -> str:
    """Each word that Markdown might act on becomes a code span. The rest still reads as prose."""
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else code(word) for word in sentence.split())


def markdown(message: Message | str) -> str:
    """Options go unnamed, since a page has a control for each."""
    return message.say(Style(code)) if isinstance(message, Message) else literal(message)
