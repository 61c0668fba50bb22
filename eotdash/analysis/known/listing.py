"""The known labels as a table to read."""

import pandas as pd

from eotdash.votes import Origin, Votes

_WAYS = {
    Origin.FILE: "not known to be random",
    Origin.CHOSEN: "not random",
    Origin.DRAWN: "drawn at random",
    Origin.PICKED: "picked as doubtful",
}


def way_of(origin: object) -> str:
    return next(words for each, words in _WAYS.items() if each == origin)


def known_table(votes: Votes) -> pd.DataFrame:
    """A row for each label that was given, oldest first: `item`, `label`, `from`, `chosen` and `teaches`."""
    entries = votes.known.entries
    return pd.DataFrame(
        {
            "item": pd.Index(votes.items.names, dtype="str")[entries["item"]],
            "label": pd.Index(votes.classes, dtype="str")[entries["label"]],
            "from": entries["via"],
            "chosen": entries["origin"].map(_WAYS).astype("str"),
            "teaches": entries["teaches"],
        },
        entries.index,
    )
