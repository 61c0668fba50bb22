"""Scores beside marks, other questions, and whatever comes later."""

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.readers.batches import add_batch
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import as_tables, read_questions, read_table

RNG = np.random.default_rng(0)
TRUTH = RNG.uniform(5, 95, 150).round().astype(int)
WIDE = pd.DataFrame((TRUTH[:, None] + RNG.normal(0, 8, (150, 4))).clip(0, 100).astype(int), columns=[*"abcd"])
LONG = WIDE.rename_axis("item").reset_index().melt("item", var_name="source", value_name="label")
TENS = tuple(map(str, range(0, 101, 10)))


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize(("mark", "abstain"), [(-1, None), (-1, [-1]), (999, [999])])
def test_an_abstention_is_not_rounded_to_a_grade(mark, abstain, long):
    marked = LONG.assign(label=LONG["label"].mask(LONG.index % 7 == 0, mark))
    table = marked if long else marked.pivot(index="item", columns="source", values="label").reset_index()
    votes = read_table(table, ReadOptions(abstain=abstain)).votes
    assert (votes.classes, len(votes)) == (TENS, (marked["label"] != mark).sum())


@pytest.mark.parametrize("order", [1, -1])
def test_each_question_in_one_column_keeps_its_own_range(order):
    parts = [LONG.assign(question="quality"), LONG.assign(question="fluency", label=LONG["label"] // 21 + 1)]
    found = read_questions(*as_tables(pd.concat(parts[::order])))
    assert (found["quality"].votes.classes, found["fluency"].votes.classes) == (TENS, tuple("12345"))


@pytest.mark.parametrize("rows", [LONG["item"] < 2, LONG["label"].between(30, 62)])
def test_a_later_batch_takes_the_projects_grades(rows):
    more = read_table(LONG[rows].assign(item=LONG["item"] + 1000)).votes
    joined = add_batch(read_table(LONG).votes, more, "second")
    assert (joined.classes, len(joined)) == (TENS, len(LONG) + rows.sum())


def test_a_saved_fit_rounds_later_gold_and_a_few_new_scores(tmp_path):
    eotdash.fit(LONG).save(tmp_path)
    result = eotdash.load(tmp_path)
    votes = result.with_known(gold=TRUTH).diagnosis.votes
    assert np.abs(votes.question.grades[votes.known.gold.labels] - TRUTH).max() <= 5
    assert result.predict(LONG[LONG["item"] < 2]).soft_labels == pytest.approx(
        result.soft_labels[:2], abs=1e-5
    )


@pytest.mark.parametrize("table", [WIDE, LONG, LONG[LONG["source"] == "a"]])
def test_each_score_is_kept_beside_its_grade(table):
    votes = read_table(table).votes
    assert votes.question.ordered
    assert votes.score.tolist() == WIDE.to_numpy()[votes.item, votes.source].tolist()


@pytest.mark.parametrize("low", [[0], [0, 5], [0, 10, 30]])
def test_a_few_scores_far_below_the_rest(low):
    scores = (60 + WIDE * 0.4).round().to_numpy().copy()
    scores.flat[:600:70] = np.resize(low, 9)
    votes = read_table(pd.DataFrame(scores, columns=[*"abcd"])).votes
    assert votes.question.rounded
    assert len(votes.classes) <= 11
    assert np.abs(votes.question.grades[votes.label] - votes.score).max() <= (2.5 if len(low) < 3 else 5)


def test_a_later_batch_is_rounded_once_and_keeps_its_scores():
    more = read_table(LONG[LONG["label"].between(30, 62)].assign(item=LONG["item"] + 1000)).votes
    joined = add_batch(read_table(LONG).votes, more, "second")
    assert np.abs(joined.question.grades[joined.label] - joined.score).max() <= 5
