"""A file for each screener, which lists the items that they kept and holds no column of votes."""

from collections.abc import Iterator

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import determines, first_rows, joint
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, named_ids
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role

_ANSWERS = ("label", "vote", "answer", "decision", "rating", "verdict", "annotation", "prediction")


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    """Only where no column differs between the files. A file that lists every item is no source."""
    cells, flags = sheet.cells, sheet.flags
    item = flags.first(Role.ITEM) or next(iter(named_ids(cells, sheet.free)), find_id(cells, sheet.free))
    source = flags.first(Role.SOURCE) or names.find(sheet.free, names.SURE_SOURCE) or FILE
    if not item or cells[source].distinct < 2:
        return
    ids, voters = cells[item].as_ids, cells[source]
    rest = [c for c in sheet.free if c not in (item, source) and cells[c].votes and not names.is_unnamed(c)]
    if flags.is_open:
        may_hold_votes = names.find(rest, _ANSWERS) or (rest and source != FILE)
        if may_hold_votes or ids.is_unique or not all(determines(ids.codes, cells[c].codes) for c in rest):
            return
    sizes = np.bincount(voters.codes[first_rows(joint(voters.codes, ids.codes))])
    whole = tuple(name for name, size in zip(voters.texts, sizes, strict=True) if size == len(ids.texts))
    if len(whole) < 2 or not flags.is_open:
        skip = {source: whole} if whole else {}
        yield Candidate(
            sheet.completed(Layout({item: Role.ITEM, source: Role.SOURCE}, skip=skip, listed=True))
        )
