import numpy as np
import pytest

from eotdash.examples.habits import sound
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.overlap import overlap
from tests.coached import matrix_votes, voting


def design(groups, accuracy=0.9, items=100):
    """Each group of sources shares so many items of its own."""
    sources = max(map(max, groups)) + 1
    sizes = np.broadcast_to(items, len(groups))
    _, table = voting([sound(2, each) for each in np.broadcast_to(accuracy, sources)], sizes.sum())
    asked = np.repeat([np.isin(range(sources), group) for group in groups], sizes, axis=0)
    return matrix_votes(np.where(asked, table, -1))


@pytest.mark.parametrize(
    ("groups", "accuracy", "items", "assessable"),
    [
        ([(0, 1, 2), (3, 4), (5,)], 0.9, 100, "111000"),
        ([(0, 1), (1, 2), (2, 0)], 0.7, 100, "111"),
        ([(0, 1), (1, 2), (2, 3), (3, 0)], 0.7, 100, "0000"),
        ([(0, 1), (0, 2), (0, 3)], [0.97, 0.97, 0.6, 0.6], 100, "1111"),
        ([(0, 1, 2), (3, 4), (0, 3)], 0.9, [100, 100, 3], "11100"),
        ([(0, 1, 2), (3, 4), (0, 3)], 0.9, [100, 100, 30], "11111"),
    ],
    ids=["parts", "odd ring", "even ring", "a lead vouched for", "a few stray items", "a real link"],
)
def test_who_can_be_assessed(groups, accuracy, items, assessable):
    votes = design(groups, accuracy, items)
    assert "".join("01"[int(each)] for each in overlap(votes, votes.known.labels).assessable) == assessable


@pytest.mark.parametrize(("known", "settled"), [(ENOUGH_ITEMS - 1, False), (ENOUGH_ITEMS, True)])
def test_known_labels_settle_a_pair(known, settled):
    votes = design([(0, 1)])
    assert overlap(votes, np.where(np.arange(100) < known, 0, -1)).assessable.all() == settled
