"""HTML from the templates beside this file. Everything that they are given is escaped."""

from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined

from eotdash.message import PROSE, Message
from eotdash.wording import count, points

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=lambda value: value.say(PROSE) if isinstance(value, Message) else value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"percent": "{:.0%}".format, "number": "{:,}".format, "points": points, "count": count}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(today=date.today().isoformat(), **values)
