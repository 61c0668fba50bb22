import pytest

from eotdash.charts.theme import shared_ends


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["rule 1", "rule 2"], ["rule 1", "rule 2"]),
        (["qa.1@a-long-domain.example", "qa.2@a-long-domain.example"], ["qa.1", "qa.2"]),
        (["support / billing / refund", "support / billing / charge"], ["g / refund", "g / charge"]),
        (["a" * 20, "a" * 21], ["a", "aa"]),
    ],
)
def test_long_names_keep_the_part_that_tells_them_apart(names, shown):
    head, tail = shared_ends(names, 12)
    assert [name[head : len(name) - tail] for name in names] == shown
