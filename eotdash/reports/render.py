"""HTML from the templates beside this file. Everything that they are given is escaped."""

from datetime import date
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from eotdash.wording import count, points

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"percent": "{:.0%}".format, "number": "{:,}".format, "points": points, "count": count}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(today=date.today().isoformat(), **values)
