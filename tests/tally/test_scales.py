import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.batches import NewGradeError, add_batch
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import read_table
from eotdash.tally.majority import vote_counts
from eotdash.tally.scales import find_scale
from eotdash.tally.sources.habits import habits
from eotdash.votes import Votes
from tests.readers.test_awkward import SHARED
from tests.simulated import raters, read, voters

FAIR = dict.fromkeys(("a", "b", "c", "d"), (0, 1, 0.5))
GRADES, _ = raters(FAIR)


@pytest.mark.parametrize(
    "words",
    [
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
        ["very poor", "poor", "fair", "good", "excellent"],
        ["never", "rarely", "sometimes", "often", "always"],
        ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
        ["1 - bad", "2", "3 - so-so", "4", "5 - great"],
        ["-2", "-1", "0", "1", "2"],
        ["negative", "negative", "neutral", "positive", "positive"],
    ],
)
def test_words_and_numbers_are_put_in_order(words):
    named = GRADES.clip(2, 6).map(lambda grade: words[grade - 2])
    votes = read(named)
    assert (votes.question.ordered, votes.classes) == (True, tuple(dict.fromkeys(words)))
    assert votes.to_frame()["label"].tolist() == named.stack().tolist()
    assert not read(named, ordered=False).question.ordered


@pytest.mark.parametrize("names", [range(5), ["negative", "neutral", "positive"]])
def test_names_alone_make_no_scale(names):
    frame, _ = voters(np.random.default_rng(1), [0.6] * 5, 400, len(names))
    assert not read(frame.map(dict(zip("xqkwz", names, strict=False)).get)).question.ordered


def test_two_kinds_that_never_mix_are_no_scale():
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=(400, 1))
    assert not read(
        pd.DataFrame(truth ^ (rng.random((400, 5)) < 0.25), columns=list("abcde"))
    ).question.ordered


def test_declared_classes_keep_their_order():
    named = GRADES.clip(3, 5).map({3: "low", 4: "medium", 5: "high"}.get)
    guessed, told = (read(named, classes=["high", "low", "medium"], ordered=each) for each in (None, True))
    assert guessed.classes == told.classes == ("high", "low", "medium")
    assert (guessed.question.ordered, told.question.ordered) == (False, True)


def test_a_later_batch_puts_a_new_grade_in_its_place():
    joined = add_batch(read(GRADES.clip(2, 7)), read(GRADES), "more", new_items=True)
    assert joined.classes == tuple("1234567")
    assert joined.to_frame()["label"].value_counts()["1"] == (GRADES == 1).sum(axis=None)


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize(("top", "digits"), [(100, 0), (1, 3), (10, 1)])
def test_scores_are_rounded_to_grades_and_their_gold_too(top, digits, long):
    rng = np.random.default_rng(0)
    truth = rng.random(200)
    scores = ((truth[:, None] + rng.normal(0, 0.1, (200, 4))).clip(0, 1) * top).round(digits)
    frame = pd.DataFrame(scores, columns=["ann", "bob", "cy", "di"]).rename_axis("item").reset_index()
    frame = frame.melt("item", var_name="rater", value_name="score") if long else frame
    gold = pd.DataFrame({"item": range(200), "label": (truth * top).round(digits)})
    # Numbers from 0 to 1 under people's names may as well be probabilities, so they are asked about.
    votes = read_table(frame, ReadOptions(ordered=(top == 1 and not long) or None), gold=gold).votes
    assert (votes.question.ordered, len(votes.classes), len(votes)) == (True, 11, 800)
    assert (
        np.abs(votes.question.grades[votes.label] - scores[votes.item, votes.source]).max() <= top / 20 + 1e-9
    )
    assert np.abs(votes.question.grades[votes.known.gold.labels] - gold["label"]).max() <= top / 20 + 1e-9
    assert len(read_table(frame, ReadOptions(grades=5)).votes.classes) == 5
    if top == 1:
        with pytest.raises(InputError, match="measurements"):
            read_table(frame, ReadOptions(ordered=False))


def test_many_codes_are_not_rounded():
    rng = np.random.default_rng(0)
    codes = np.where(
        rng.random((600, 4)) < 0.7, rng.integers(56, size=(600, 1)), rng.integers(56, size=(600, 4))
    )
    assert len(read(pd.DataFrame(codes, columns=list("abcd"))).classes) == 56


@pytest.mark.parametrize("columns", [list("abc"), list("abcd")])
def test_the_baseline_is_the_median(columns):
    votes = read(GRADES[columns])
    assert votes.question.majority(vote_counts(votes)) @ votes.question.grades == pytest.approx(
        GRADES[columns].median(axis=1)
    )


def test_leniency_is_not_fooled_by_who_got_the_better_items():
    grades, truth = raters(FAIR | {"kind": (0.7, 1, 0.5)}, 2000)
    grades["a"] = grades["a"].where(truth > 4)
    votes = read(grades.astype("Int64"))
    found = habits(votes)
    planted = [0.7 * (name == "kind") for name in votes.sources]
    assert (np.abs(found.leniency - planted) < 4 * found.leniency_error + 0.03).all()


def test_a_grade_is_worth_the_number_in_its_name():
    named = GRADES.clip(3, 5).replace({3: "0 - none", 4: "1 - some", 5: "2 - much"})
    assert read(named).question.grades.tolist() == [0, 1, 2]


def coded(rng, items, sources, shares, mistakes=None):
    truth = rng.choice(len(shares), (items, 1), p=shares)
    wrong = rng.choice(len(shares), (items, sources), p=mistakes)
    return pd.DataFrame(np.where(rng.random(wrong.shape) < 0.75, truth, wrong)).add_prefix("s")


def is_scale(frame):
    return read(frame).question.ordered


@pytest.mark.parametrize("classes", [3, 4, 5])
@pytest.mark.parametrize("joins", ["nobody", "constant", "random"])
def test_codes_are_no_scale_whoever_joins(classes, joins):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        frame = coded(rng, 300, 3, rng.dirichlet([3] * classes))
        if joins != "nobody":
            habit = rng.dirichlet([0.5] * classes)
            frame["useless"] = classes // 2 if joins == "constant" else rng.choice(classes, 300, p=habit)
        assert not is_scale(frame), seed


@pytest.mark.parametrize("mistakes", [(0, 1, 0), (0.1, 0.8, 0.1)])
@pytest.mark.parametrize("sources", [3, 5])
def test_mistakes_that_go_to_the_common_class_make_no_scale(mistakes, sources):
    assert not is_scale(coded(np.random.default_rng(0), 5000, sources, (0.2, 0.6, 0.2), mistakes))


def test_a_few_grades_or_one_judges_are_a_scale():
    assert is_scale(pd.DataFrame({"ann": [1, 2, 4, 5, 4, 1], "bob": [2, 2, 5, 5, 4, 1]}))
    assert is_scale(GRADES[["a"]].clip(1, 5))
    assert not is_scale(GRADES[["a"]].clip(1, 5) - 1)


@pytest.mark.skipif(not (SHARED / "datasets").is_dir(), reason="needs the public label sets")
@pytest.mark.slow
def test_real_scales_are_found_and_no_others():
    sets = pd.read_csv(SHARED / "datasets/sets.csv", index_col="set")
    for name, row in sets[sets["classes"] > 2].iterrows():
        votes = Votes.from_frame(
            pd.read_csv(SHARED / "datasets" / name / "labels.csv", dtype=str, na_filter=False)
        )
        # These two are graded, though their published scores count only exact hits.
        assert (find_scale(votes) is not None) == (
            row["ordered"] == "yes" or name in ("web", "vaccine_prompts")
        )
    for name, rows in pd.read_csv(SHARED / "panels/lesion/labels.csv", dtype=str).groupby("question"):
        assert find_scale(Votes.from_frame(rows)), name


def test_a_new_grade_whose_name_says_nothing_is_asked_about():
    named = GRADES.clip(3, 5).map({3: "meh", 4: "fine", 5: "wow"}.get)
    votes, more = read(named, classes=["meh", "fine", "wow"], ordered=True), read(named.replace("meh", "ugh"))
    with pytest.raises(NewGradeError, match="'ugh'"):
        add_batch(votes, more, "2")
    order = ("ugh", "meh", "fine", "wow")
    assert add_batch(votes, more, "2", order=order).classes == order
