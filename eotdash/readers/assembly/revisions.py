"""What tells a source's repeat votes apart in the files, and the question to ask where nothing does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eotdash.arrays import Rows
from eotdash.message import Message
from eotdash.readers.assembly.repeats import cannot_be_ordered, drop_repeats
from eotdash.readers.assembly.times import Times, no_times, read_times
from eotdash.readers.column import joint
from eotdash.readers.layout import Layout
from eotdash.readers.options import AmbiguousError, Choice, ReadOptions
from eotdash.readers.part import Part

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
    read = [_times(part.layout, day_first) for part in parts]
    return np.concatenate([times for times, _ in read]), [doubt for _, doubt in read if doubt]


def _times(layout: Layout, day_first: bool | None) -> tuple[Times, Message | None]:
    if not layout.time:
        return no_times(layout.rows), None
    return read_times(
        layout.cells[layout.time], layout.time, layout.day_first if day_first is None else day_first
    )


def settled(
    votes: pd.DataFrame, parts: Sequence[Part], times: Times, options: ReadOptions
) -> tuple[pd.DataFrame, dict[str, int]]:
    """`drop_repeats` for votes that each have the `row` that they stand in."""
    row, files = votes["row"].to_numpy(), np.cumsum([0, *(part.files.distinct for part in parts)])
    sizes = [part.layout.rows for part in parts]
    own_times = np.split(times, np.cumsum(sizes)[:-1])
    votes = votes.assign(
        record=np.concatenate([_records(p.layout, t) for p, t in zip(parts, own_times, strict=True)])[row],
        part=np.concatenate([p.files.codes + first for p, first in zip(parts, files, strict=False)])[row],
        revises=np.repeat([part.layout.revises for part in parts], sizes)[row],
        timed=np.repeat([bool(part.layout.time) for part in parts], sizes)[row],
    )
    if unordered := cannot_be_ordered(votes, options.repeats):
        dated = (votes.assign(time=times_of(parts, order)[0][row]) for order in (True, False))
        by_date = options.day_first is None and not any(cannot_be_ordered(v, options.repeats) for v in dated)
        kind = "In {n:case} a source changed its answer, and no time says which came last. "
        kind += "Do the dates start with the day or the month?" if by_date else "Which should count?"
        raise AmbiguousError(Message(kind, n=unordered), _BY_DATE if by_date else _BY_RULE)
    return drop_repeats(votes, options.repeats)


def _records(layout: Layout, time: Times) -> Rows:
    if layout.record:
        return np.where(layout.cells[layout.record].filled, layout.cells[layout.record].codes, -1)
    if layout.sources:
        return joint(*(column.codes for column in layout.cells.values()))
    # The same vote at the same second is one record. On the same day, it may be a second look.
    return np.where(layout.revises | (time > time.astype("datetime64[D]")), 0, -1)
