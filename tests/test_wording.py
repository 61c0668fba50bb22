import pytest

from eotdash.wording import count, listed, points, share, shortened


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (count(1, "class"), "1 class"),
        (count(1200, "class"), "1,200 classes"),
        (share(41, 50), "41 of 50 (82%)"),
        (share(999, 1000), "999 of 1,000 (over 99%)"),
        (share(1, 1000), "1 of 1,000 (under 1%)"),
        (share(0, 9), "0 of 9 (0%)"),
        (share(0, 0), "0 of 0"),
        (points(-0.0001), "+0"),
        (points(-0.0123, 1), "-1.2"),
        (listed("abc", 2), "'a', 'b' and 1 more"),
    ],
)
def test_wording(said, expected):
    assert said == expected


def test_long_names_keep_the_part_where_they_differ():
    names = [f"You are a careful judge. Decide which is better, {end}" for end in ("briefly", "step by step")]
    short = shortened([*names, "ann"], 30)
    assert short["ann"] == "ann"
    assert "briefly" in short[names[0]]
    assert "step by step" in short[names[1]]
    assert max(map(len, short.values())) <= 30
