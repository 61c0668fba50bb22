"""Where a source fails, and what its confidence is worth. The truth stands in for the other sources."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.coaching.feedback import feedback
from eotdash.analysis.findings.confidence import confidence_table
from eotdash.analysis.findings.review import Review
from eotdash.analysis.findings.words import words_in
from eotdash.examples.habits import mixing, sound
from eotdash.message import PROSE
from tests.changing import changed
from tests.coached import checked_by_truth, matrix_votes, team_fit, voting

ITEMS = 1000
THERE = np.arange(ITEMS) < 60
FILLER = [
    " ".join(f"w{word}" for word in row) for row in np.random.default_rng(0).integers(200, size=(ITEMS, 8))
]


def texts(word, there=THERE):
    return [f"{text}, {word}!" if inside else text for text, inside in zip(FILLER, there, strict=True)]


def reviewed(columns, failing=(0,), habit=None, names=None):
    truth, table = voting([sound(3, 0.9) if habit is None else habit, *[sound(3, 0.9)] * 3], ITEMS)
    for source in failing:
        spoiled = THERE & (np.random.default_rng(source).random(ITEMS) < 0.6)
        table[spoiled, source] = (truth[spoiled] + 1 + source % 2) % 3
    columns = columns(truth) if callable(columns) else columns
    votes = changed(
        matrix_votes(table), item_info=pd.DataFrame(columns).astype("str"), sources=names or list("0123")
    )
    return Review(checked_by_truth(votes, truth)), table != truth[:, None]


@pytest.mark.parametrize(
    ("columns", "place"),
    [
        ({"text": texts("Refund")}, "that contain 'refund'"),
        ({"text": texts("возврат")}, "that contain 'возврат'"),
        ({"text": texts("धनवापसी")}, "that contain 'धनवापसी'"),
        ({"text": ["我要退款" if inside else "我要退货和付款" for inside in THERE]}, "that contain '退款'"),
        ({"shop": np.where(THERE, "Oslo", np.arange(ITEMS) % 40)}, "where 'shop' is 'Oslo'"),
        ({"seconds": np.arange(ITEMS) / 2}, "where 'seconds' is from '0.0' to '30.5'"),
        (
            {"text": ["x" * (2000 - item) for item in range(ITEMS)]},
            "whose 'text' has 1,939 to 2,000 characters",
        ),
    ],
)
def test_a_weak_spot_is_named_once(columns, place):
    [finding] = reviewed(columns)[0].findings
    assert (finding.source, str(finding.headline)) == ("0", f"Fails on items {place}.")


def test_its_evidence_and_items_are_the_counts_and_lead_the_meeting():
    review, wrong = reviewed({"text": texts("refund")})
    [finding] = review.findings
    assert str(finding.evidence) == (
        f"It is wrong on {wrong[THERE, 0].mean():.0%} of the 60 checked items that contain 'refund', against "
        f"{wrong[~THERE, 0].mean():.0%} elsewhere. "
        f"Its colleagues are wrong on {wrong[THERE, 1:].mean():.0%} there."
    )
    assert list(finding.items) == np.flatnonzero(THERE & wrong[:, 0]).tolist()
    assert review.table(PROSE)["items"][0] == "; ".join(map(str, finding.items))
    told = feedback(review, "0")
    assert "on items that contain 'refund'" in str(told.remarks[0])
    assert told.mistakes["code"][0] in finding.items


@pytest.mark.parametrize("columns", [{"text": texts("Bodil")}, {"reviewer": np.where(THERE, "Zoe", "Max")}])
def test_a_meeting_names_no_place_that_may_be_a_colleague(columns):
    review, _ = reviewed(columns, names=["Ana", "Bodil", "Cem", "Dev"])
    assert len(review.findings) == 1
    assert feedback(review, "Ana").remarks == []


def test_where_everyone_fails_the_guidelines_are_told():
    review, _ = reviewed({"text": texts("refund")}, failing=range(4))
    assert review.findings == []
    [finding] = review.for_the_guidelines
    assert str(finding.headline) == "The team as a whole fails on items that contain 'refund'."
    assert THERE[finding.items].all()


def test_a_word_that_only_marks_a_confused_class_is_no_second_finding():
    merging = mixing(sound(3, 0.9), 2, 0, 0.8, 0)
    review, _ = reviewed(
        lambda truth: {"text": texts("two", (truth == 2) & (np.arange(ITEMS) < 500))}, (), merging
    )
    assert review.flags == ["merges", "", "", ""]


def test_a_rule_is_told_the_word_that_marks_its_false_hits():
    truth, table = voting([sound(2, 0.9)] * 3, ITEMS)
    misled = (truth == 0) & (np.arange(ITEMS) < 100)
    rule = np.where(misled | ((truth == 1) & (np.arange(ITEMS) % 2 == 0)), 1, -1)
    votes = changed(matrix_votes(np.c_[rule, table]), item_info=pd.DataFrame({"text": texts("not", misled)}))
    [finding] = Review(checked_by_truth(votes, truth)).findings
    assert str(finding.headline) == "Fires wrongly on items that contain 'not'."
    assert list(finding.items) == np.flatnonzero(misled).tolist()


def test_empty_cells_and_repeats_count_no_word_twice():
    table, words = words_in(pd.Series(["It's it's, A-b", None, ""] * 20, dtype="str"))
    assert words == ["a", "b", "it's"]
    assert table.toarray()[:3].tolist() == [[1, 1, 1], [0, 0, 0], [0, 0, 0]]


def test_every_finding_has_items_that_its_source_voted_on():
    review = team_fit().review
    for finding in review.findings:
        own = review.checks.items_of(review.checks.votes.sources.index(finding.source))
        assert len(finding.items)
        assert np.isin(finding.items, own).all()


CHANCE = np.random.default_rng(1).uniform(0.5, 0.9, ITEMS)


def with_confidence(confidence):
    """One source that is right by `CHANCE`."""
    right = np.random.default_rng(2).random(ITEMS) < CHANCE
    truth = np.arange(ITEMS) % 2
    votes = matrix_votes(np.where(right, truth, 1 - truth)[:, None])
    return checked_by_truth(replace(votes, confidence=np.float32(confidence)), truth), right


HIGH = (3 + CHANCE) / 4


@pytest.mark.parametrize(
    ("confidence", "flags"),
    [
        (CHANCE, ""),
        (HIGH, "overconfident"),
        (100 * HIGH, "overconfident"),
        (np.log(HIGH), "overconfident"),
        (np.rint(10 * HIGH + 10 * CHANCE) - 10, ""),
        (CHANCE[::-1], "confidence means nothing"),
        (1.4 - CHANCE, "confidence means nothing"),
        (np.full(ITEMS, 5), "confidence means nothing"),
        (np.where(np.arange(ITEMS) < 10, 0.99, np.nan), ""),
    ],
    ids=["honest", "high", "percent", "log", "points", "shuffled", "reversed", "constant", "few"],
)
def test_what_a_confidence_is_worth(confidence, flags):
    assert Review(with_confidence(confidence)[0]).flags == [flags]


def test_the_table_counts_each_level():
    level = np.where(CHANCE > 0.7, 90, 60)
    checks, right = with_confidence(level)
    table = confidence_table(checks, 0)
    assert table["stated"].tolist() == pytest.approx([0.6, 0.9])
    assert table["accuracy"].tolist() == pytest.approx([right[level == each].mean() for each in (60, 90)])
    assert table["votes"].sum() == ITEMS
