"""Columns that repeat in blocks: annotator_1, label_1, annotator_2, label_2, or several items in each row."""

from collections.abc import Iterator

import numpy as np

from eotdash.readers import names
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, find_sources, named_ids
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import A_FEW, FIRST_VALUES, Against


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    """Blocks that name their sources rule out any other reading, and so do those of items beside a source."""
    cells = sheet.cells
    repeated = {
        stem: each
        for stem, each in names.blocks([c for c in cells if c not in sheet.given]).items()
        if len(each) > 1
    }
    voted = {
        stem: each for stem, each in repeated.items() if len(find_sources(sheet.voting, each)) > len(each) / 2
    }
    who = next(
        (each for stem, each in repeated.items() if names.key(stem) in names.SOURCE and _differ(sheet, each)),
        [],
    )
    shown = (
        each
        for stem, each in repeated.items()
        if names.is_id(stem) or names.key(stem) in names.CONTENT or cells[each[0]].shows_an_item
    )
    what = next((each for each in shown if each != who and _differ(sheet, each)), [])
    asides = names.asides(repeated)
    votes = {
        stem: each
        for stem, each in voted.items()
        if len(each) == len(who or what) and each not in (who, what) and stem not in asides
    }
    votes = {stem: each for stem, each in votes.items() if not names.mentions(stem, names.GOLD_WORDS)}
    source = names.find(sheet.free, names.SOURCE) or (FILE if sheet.has_files else None)
    if not votes or not (who or source):
        return
    layout = Layout(headers=("block",)).giving(Role.VOTE, *(name for each in votes.values() for name in each))
    for stem, each in repeated.items():
        if names.mentions(stem, names.SURENESS_WORDS) or names.mentions(stem, names.SURE_GOLD_WORDS):
            layout = layout.giving(
                Role.CONFIDENCE if names.mentions(stem, names.SURENESS_WORDS) else Role.KNOWN, *each
            )
    if who:
        rest = [name for name in sheet.free if name not in who and name not in layout.columns]
        item = (named_ids(cells, rest) or [find_id(cells, [c for c in rest if not cells[c].reads_as_text])])[
            :1
        ]
        layout = layout.giving(Role.SOURCE, *who).giving(Role.ITEM, *filter(None, item))
    else:
        layout = layout.giving(Role.SOURCE, str(source)).giving(Role.ITEM, *what)
    yield Candidate(sheet.completed(layout), Against.SURE if who or len(what) > 2 else Against.UNKNOWN)


def _differ(sheet: Sheet, columns: list[str]) -> bool:
    """ "rater 1" may hold the vote itself, beside a "score 1" for how sure it is. Names don't agree."""
    first, second = (np.array(sheet.cells[name].at(slice(FIRST_VALUES))) for name in columns[:2])
    return bool(((first == second) & (first != "")).mean() <= A_FEW)
