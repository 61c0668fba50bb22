"""Qualtrics, Google Forms and their kin: a row for each respondent, and a column for each item."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import Cells, height, taken
from eotdash.readers.kin import find_sources
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import A_HANDFUL
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

_FIRST = ("timestamp", "zeitstempel", "horodateur", "marcatemporal", "carimbodedatahora", "tijdstempel")
_RESPONDENT = ("responseid", "respondentid", "emailaddress", "email", "username", "name", "yourname")
_BOOKKEEPING = re.compile(
    r"(start|end|recorded|completion|lastmodified)(date|time)|status|progress|duration.*|finished|ipaddress|id"
    r"|recipient.*|location.*|externalreference|distributionchannel|userlanguage|collectorid|(total)?score|sc\d+"
    r"|.*(firstclick|lastclick|pagesubmit|clickcount)|qrecaptcha.*|qrelevantid.*"
)
_NOT_AN_ANSWER = re.compile(r".*(_DO(_\w+)?|_TEXT|\[(Score|Feedback)\])")
"""The order in which options were shown, what was typed beside one, and a quiz's marks."""


def _recognises(table: Table) -> bool:
    """A form may also be sent once for each item. Then a column says which, or respondents come again."""
    keys = [names.key(name) for name in table.columns]
    if "responseid" in keys and {"startdate", "recordeddate", "progress"} & set(keys):
        return True
    if not keys or not (keys[0] in _FIRST or {"completiontime", "collectorid"} & set(keys)):
        return False
    cells, answers = table.columns, _answers(table.columns)
    who = names.find_all(cells, (*_RESPONDENT, *names.SOURCE))
    others = [
        c for c in cells if c not in answers and c not in who and not _BOOKKEEPING.fullmatch(names.key(c))
    ]
    names_an_item = any(
        names.mentions(c, (*names.ITEM, *names.TEXT)) and " " not in c.strip() for c in others
    )
    are_people = names.mostly_mention(answers, names.VOTER + names.MODEL_WORDS)
    is_asked = names.mostly_mention(answers, ("q", *names.ITEM)) or all(
        len(names.words(c)) > 2 for c in answers
    )
    is_once = all(cells[c].is_unique or cells[c].distinct == 1 for c in who)
    return len(answers) > 2 and is_once and not names_an_item and not are_people and (is_asked or bool(who))


def _flattened(table: Table) -> Table:
    """Qualtrics has the questions' texts in a second row of its header, and may have their ids in a third."""
    if not (column := table.cells.get(names.find(table.cells, ("responseid",)) or "")):
        return table
    is_text = column.look_up(lambda text: names.key(text) == "responseid", bool)
    is_header = is_text | column.look_up(lambda text: text.startswith('{"ImportId"'), bool)
    captions = {name: "".join(each.at(np.flatnonzero(is_text)[:1])) for name, each in table.cells.items()}
    return replace(table.with_cells(taken(table.cells, ~is_header)), captions=table.captions or captions)


def _answers(cells: Cells) -> list[str]:
    own = (*_FIRST, *_RESPONDENT, FILE)
    free = [c for c in cells if names.key(c) not in own and not _BOOKKEEPING.fullmatch(names.key(c))]
    return find_sources(cells, [c for c in free if not _NOT_AN_ANSWER.fullmatch(c)])


def _layouts(table: Table) -> Iterator[Layout]:
    cells, answers = table.cells, _answers(table.cells)
    named = names.find_all(cells, (*_RESPONDENT, *names.SOURCE))
    who = (name for name in named if cells[name].distinct == cells[name].filled.sum() >= height(cells) - 1)
    time = names.find(cells, (*_FIRST, "recordeddate", "enddate", "completiontime"))
    base = form.layout(cells, source=next(who, None), time=time)
    if "Status" in cells:  # Qualtrics keeps the author's own trials.
        base = replace(base, skip={"Status": ("Survey Preview", "Survey Test", "Spam", "1", "2", "8", "9")})
    asked = [c for c in cells if re.fullmatch(r"(\d+_)?Q[\d._]+|.+\[.+\]", c) and cells[c].votes]
    asked = [c for c in asked if not _NOT_AN_ANSWER.fullmatch(c)]
    for grid in names.grids(asked)[:1]:  # A loop or a matrix asks several things of each item.
        firsts, seconds = (len(set(side)) for side in zip(*grid.values(), strict=True))
        crossed = base.giving(Role.VOTE, *grid)
        if firsts >= seconds or firsts >= A_HANDFUL:
            yield replace(crossed, headers=("item", "question"))
        if seconds >= firsts or seconds >= A_HANDFUL:
            yield replace(crossed, headers=("question", "item"))
    yield replace(base.giving(Role.VOTE, *answers), headers=("item",))


TOOL = Tool("a survey", _recognises, _layouts, _flattened, trimmed="^$")
