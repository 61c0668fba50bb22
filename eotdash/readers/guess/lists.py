"""A file for each screener, which lists the items that they kept and holds no column of votes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import determines
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, named_ids
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role

_ANSWERS = ("label", "vote", "answer", "decision", "rating", "verdict", "annotation", "prediction")


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    """Only where no column differs between the files. A file that lists every item is no source."""
    cells = sheet.cells
    item = next(iter(sheet.pinned(Role.ITEM) or named_ids(cells, sheet.free)), None) or find_id(
        cells, sheet.free
    )
    source = next(iter(sheet.pinned(Role.SOURCE)), None) or names.find(sheet.free, names.SURE_SOURCE) or FILE
    if not item or cells[source].distinct < 2:
        return
    ids, voters = cells[item].as_ids, cells[source]
    sizes = np.bincount(
        np.unique(voters.codes.astype(np.int64) * len(ids.texts) + ids.codes) // len(ids.texts)
    )
    whole = [name for name, size in zip(voters.texts, sizes, strict=True) if size == len(ids.texts)]
    rest = [c for c in sheet.free if c not in (item, source) and cells[c].votes and not names.is_unnamed(c)]
    is_copied = all(determines(ids.codes, cells[name].codes) for name in rest) and not names.find(
        rest, _ANSWERS
    )
    is_copied &= source == FILE or not rest
    if not sheet.allows("long") or (is_copied and len(whole) < 2 < len(sizes) + 1 and not ids.is_unique):
        layout = sheet.completed(Layout({item: Role.ITEM, source: Role.SOURCE}, listed=True))
        yield Candidate(replace(layout, skip={source: tuple(whole)} if whole else {}))
