"""What tells a source's repeat votes apart in the files, and the question to ask where nothing does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eotdash.arrays import Rows
from eotdash.message import Message
from eotdash.readers.apply.part import Part
from eotdash.readers.assembly.repeats import cannot_be_ordered, drop_repeats
from eotdash.readers.assembly.times import Times, no_times, read_times
from eotdash.readers.column import joint
from eotdash.readers.options import AmbiguousError, Choice, ReadOptions
from eotdash.readers.recipe import Role

_BY_DATE = (
    Choice({"day_first": True}, Message("The day"), Message("01/02/2024 is the first of February.")),
    Choice({"day_first": False}, Message("The month"), Message("01/02/2024 is the second of January.")),
)
_BY_RULE = (
    Choice({"repeats": "last"}, Message("The last"), Message("The lowest row replaces the others.")),
    Choice({"repeats": "all"}, Message("All of them"), Message("They share the weight of one vote.")),
)


def times_of(parts: Sequence[Part], day_first: bool | None) -> tuple[Times, list[Message]]:
    """For each row of the parts, one after the other."""
    if not any(Role.TIME in part.cells for part in parts):
        return np.broadcast_to(no_times(1), sum(len(part.row) for part in parts)), []
    read = [_times(part, day_first) for part in parts]
    return np.concatenate([times for times, _ in read]), [doubt for _, doubt in read if doubt]


def _times(part: Part, day_first: bool | None) -> tuple[Times, Message | None]:
    if Role.TIME not in part.cells:
        return no_times(len(part.row)), None
    if day_first is None and part.tool:
        day_first = part.tool.day_first
    return read_times(part.cells[Role.TIME], part.layout.having(Role.TIME)[0], day_first)


def settled(
    votes: pd.DataFrame, parts: Sequence[Part], times: Times, options: ReadOptions
) -> tuple[pd.DataFrame, dict[str, int]]:
    """`drop_repeats` for votes that each have the `row` that they stand in."""
    row, files = votes["row"].to_numpy(), np.cumsum([0, *(part.files.distinct for part in parts)])
    sizes = [len(part.row) for part in parts]
    own_times = np.split(times, np.cumsum(sizes)[:-1])
    votes = votes.assign(
        record=np.concatenate([_records(p, t) for p, t in zip(parts, own_times, strict=True)])[row],
        part=np.concatenate([p.files.codes + first for p, first in zip(parts, files, strict=False)])[row],
        revises=np.repeat([part.revises for part in parts], sizes)[row],
        timed=np.repeat([Role.TIME in part.cells for part in parts], sizes)[row],
    )
    if unordered := cannot_be_ordered(votes, options.repeats):
        dated = (votes.assign(time=times_of(parts, order)[0][row]) for order in (True, False))
        by_date = options.day_first is None and not any(cannot_be_ordered(v, options.repeats) for v in dated)
        kind = "In {n:case} a source changed its answer, and no time says which came last. "
        kind += "Do the dates start with the day or the month?" if by_date else "Which should count?"
        raise AmbiguousError(Message(kind, n=unordered), _BY_DATE if by_date else _BY_RULE)
    return drop_repeats(votes, options.repeats)


def _records(part: Part, time: Times) -> Rows:
    """The same for a record that was exported twice, or -1 where that can't be told from a second vote."""
    if record := part.cells.get(Role.RECORD):
        return np.where(record.filled, record.codes, -1)
    if part.is_matrix:
        return joint(*(column.codes for column in part.table.cells.values()))[part.row]
    # The same vote at the same second is one record. On the same day, it may be a second look.
    return np.where(part.revises | (time > time.astype("datetime64[D]")), 0, -1)
