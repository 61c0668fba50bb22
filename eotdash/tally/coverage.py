"""Where each source votes, and where it meets the others."""

from itertools import compress

import numpy as np
import pandas as pd

from eotdash.tally.counting import crosstab
from eotdash.tally.majority import vote_counts
from eotdash.votes import Votes


def coverage_table(votes: Votes) -> pd.DataFrame:
    """Per source: `votes`, the `classes` it uses, and three shares of all the items, as Snorkel defines them.

    `coverage`: it votes. `overlap`: so does another source. `conflict`: another source votes differently.
    """
    weight, sources = votes.weight, len(votes.sources)
    overlaps = np.rint(np.bincount(votes.item, weight, len(votes.items))) > 1
    # With two sources and two classes on an item, each source differs from some other.
    conflicts = overlaps & ((vote_counts(votes) > 0).sum(axis=1) > 1)

    def share(counted: np.ndarray) -> np.ndarray:
        return np.rint(np.bincount(votes.source, counted, sources)) / len(votes.items)

    cast = crosstab((sources, len(votes.classes)), votes.source, votes.label)
    return pd.DataFrame(
        {
            "source": votes.sources,
            "votes": cast.sum(axis=1),
            "coverage": share(weight),
            "overlap": share(weight * overlaps[votes.item]),
            "conflict": share(weight * conflicts[votes.item]),
            "classes": [", ".join(compress(votes.classes, row)) for row in cast.tolist()],
        }
    )


def first_items(votes: Votes, items: int = 8, sources: int = 12) -> pd.DataFrame:
    """The top left corner of the table of items by sources, to hold against the file."""
    shown = votes.select(votes.item < items)
    ids = list(votes.items.names[:items])
    names = [votes.sources[code] for code in np.unique(shown.source)[:sources]]
    cells = shown.to_frame().groupby(["item", "source"])["label"].agg(", ".join).unstack()
    return cells.reindex(index=ids, columns=names).fillna("").rename_axis(columns=None)
