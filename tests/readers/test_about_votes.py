"""What comes with each vote: a confidence, a price, a time and a question."""

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.batches import add_batch
from eotdash.readers.options import ReadOptions
from eotdash.readers.prices import read_prices
from eotdash.readers.read import as_tables, read_questions, read_table
from eotdash.votes import Roster


def rows(**columns):
    size = len(next(iter(columns.values())))
    return pd.DataFrame(
        {"item": np.arange(size) // 2, "source": np.resize(["ann", "bob"], size)}
        | {"label": np.resize(list("aab"), size), **columns}
    )


@pytest.mark.parametrize(
    ("given", "numbers"),
    [
        (["0.9", "0,5", "", "85%"], [0.9, 0.5, np.nan, 0.85]),
        (["90", "55 %", "n/a", "100"], [90, 55, np.nan, 100]),
        (["-0.01", "-2.3", "-1", "0"], [-0.01, -2.3, -1, 0]),
    ],
)
def test_confidences_are_kept_as_given(given, numbers, read):
    reading = read(rows(Confidence=given).to_csv(index=False))
    assert reading.votes.confidence == pytest.approx(numbers, nan_ok=True)
    assert (list(reading.votes.items.columns), reading.doubts) == ([], ())
    again = read(reading.votes.to_frame().to_csv(index=False)).votes
    assert add_batch(reading.votes, again, "2", "all").confidence == pytest.approx(numbers * 2, nan_ok=True)


@pytest.mark.parametrize(
    "words",
    [
        ["guess", "not sure", "somewhat sure", "fairly sure", "Sure", "very sure", "certain"],
        ["very low", "Low", "medium", "high confidence", "VERY_HIGH"],
        ["not at all confident", "not very confident", "slightly confident", "extremely confident"],
    ],
)
def test_words_are_put_in_order(words):
    confidence = read_table(rows(how=words), ReadOptions(confidence_column="how")).votes.confidence
    assert (np.diff([0, *confidence, 1]) > 0).all()


def test_a_confidence_that_cannot_be_read_is_said():
    assert "'meh'" in str(read_table(rows(confidence=["0.9", "meh", "0.5", "0.4"])).doubts[0])


def test_a_cost_is_each_sources_mean_price():
    reading = read_table(rows(cost=["$0.02", "1", "0,04", "-1"]))
    assert [source.price for source in reading.votes.roster.members] == [pytest.approx(0.03), None]
    assert "'bob'" in str(reading.doubts[0])


@pytest.mark.parametrize("text", ["source,price\nAnn,$0.02\nbob,0\n", "ann;0,02 €\nbob;free\ncy;1\n"])
def test_a_file_of_prices(text, tmp_path):
    (tmp_path / "prices.csv").write_text(text, "utf-8")
    assert read_prices(tmp_path / "prices.csv", Roster.named(["ann", "bob"])) == {"ann": 0.02, "bob": 0}


@pytest.mark.parametrize(("price", "cause"), [(None, "no price"), (-1, "negative"), ("cheap", "be read")])
def test_a_bad_price_names_its_source(price, cause):
    with pytest.raises(InputError, match=cause) as refused:
        read_prices({"ann": 1, "bob": price}, Roster.named(["ann", "bob"]))
    assert "'bob'" in str(refused.value)


@pytest.mark.parametrize("time", ["2025-02-03 14:05", "1738591500", "45691.586805555555"])
def test_a_first_time_of_zero_loses_no_other(time):
    times = read_table(rows(time=["0", time, time, time])).votes.time
    assert times.astype(str).tolist() == ["NaT", *["2025-02-03T14:05:00"] * 3]


def test_many_questions_are_kept_apart_and_too_many_refused():
    def form(size):
        return pd.concat([rows(question=[f"q{n}"] * 6) for n in range(size)], ignore_index=True)

    assert len(read_questions(*as_tables(form(61)))) == 61
    with pytest.raises(InputError, match="600 questions"):
        read_table(form(600))
