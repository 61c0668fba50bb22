import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.known.scoring import paired_comparison
from eotdash.analysis.labels import items
from eotdash.analysis.labels.answers import answers
from eotdash.analysis.labels.items import item_rows, label_overview, matching
from tests.changing import changed


@pytest.mark.parametrize("classes", ["ab", "ba"])
def test_tie_no_votes_and_decided_are_three_states(votes_of, fit_of, classes):
    table = fit_of(votes_of(["ab.", "...", "a.."], classes)).labelling.answers.table()
    assert list(table) == ["item", "label", "status", "majority", *(f"p_{name}" for name in classes)]
    assert list(table["status"]) == ["tie", "no_votes", "decided"]
    assert list(table["label"].fillna("")) == list(table["majority"].fillna("")) == ["", "", "a"]
    assert list(table["p_a"]) == pytest.approx([0.5, 0.5, 0.8], abs=1e-3)


def test_the_default_class_labels_only_items_with_no_vote(votes_of, fit_of):
    table = fit_of(changed(votes_of(["ab.", "...", "a.."]), default_class="b")).labelling.answers.table()
    assert list(table["label"].fillna("")) == list(table["majority"].fillna("")) == ["", "b", "a"]
    assert list(table["status"]) == ["tie", "no_votes", "decided"]
    assert table["p_b"][1] == 1


def test_the_lists_worth_a_look(votes_of, fit_of):
    # The last source is so bad that its vote counts for the other class.
    votes = votes_of(["aaa.", "abb.", "....", ".ab.", "...a", "a...", "bbba"]).with_gold(
        {"i0": "b", "i5": "a"}
    )
    overview = label_overview(fit_of(votes, [0.95, 0.6, 0.6, 0.2]).labelling.answers)
    lists = {name: list(rows) for name, rows in overview.lists.items()}
    assert lists[items.ALL] == [3, 4, 1, 5, 0, 6, 2]
    assert lists[items.DIFFERENT] == [4, 1]
    assert (lists[items.TIES], lists[items.UNVOTED]) == ([3], [2])
    assert (lists[items.UNSUPPORTED], lists[items.WRONG]) == ([4], [0])
    assert (overview.sure, overview.majority_ties, overview.certainty["items"].sum()) == (3, 1, 6)


@pytest.mark.parametrize(("lead", "status"), [(0.006, "decided"), (0.004, "tie")])
def test_a_lead_of_under_a_point_is_a_tie(votes_of, lead, status):
    votes = votes_of(["ab"])
    found = answers(votes, np.array([[0.5 + lead, 0.5 - lead]]), votes.known.anchors.labels, np.ones(2, bool))
    assert found.table()["status"][0] == status


def test_a_tie_scores_its_even_share_and_gold_that_is_no_anchor_scores_alone(votes_of, fit_of):
    votes = votes_of(["ab.", "abc", "...", "ccc", "aaa"], "abc")
    votes = votes.with_gold(dict.fromkeys(votes.items.names, "a"))
    assert fit_of(votes).measures.against_majority.model == pytest.approx((1 / 2 + 1 / 3 + 0 + 1) / 4)
    score = fit_of(votes.with_anchors({"i4": "a"})).measures.against_majority
    assert (score.gain.items, score.cross_validated) == (3, False)
    assert score.majority == pytest.approx((1 / 2 + 1 / 3 + 0) / 3)


def test_rows_to_read_and_search(votes_of, fit_of):
    info = pd.DataFrame({"text": ["One (1)", "two", None], "link": ["https://x.test/1", "javascript:1", ""]})
    found = label_overview(
        fit_of(changed(votes_of(["bab", "ab.", "..."]), item_info=info)).labelling.answers
    ).answers
    rows = item_rows(found, np.array([2, 1, 0]))
    assert list(rows["label"]) == list(rows["majority"]) == ["(no votes)", "(tie)", "b"]
    assert list(rows["votes"]) == ["", "1 for “a”, 1 for “b”", "2 for “b”, 1 for “a”"]
    assert list(rows["link"].notna()) == [False, False, True]
    assert list(matching(found, np.arange(3), "one (")) == [0]
    assert list(matching(found, np.arange(3), "I2")) == [2]


def test_the_paired_interval_holds_the_true_difference_nine_times_in_ten():
    samples = np.random.default_rng(0).choice([1, -1, 0], (2000, 400), p=[0.08, 0.05, 0.87])
    held = [each.low <= 0.03 <= each.high for each in map(paired_comparison, samples)]
    assert np.mean(held) == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("gains", [np.zeros(2000), np.ones(1), np.array([1.0, 1, 0, 0, 0])])
def test_no_difference_and_a_handful_of_items_are_never_clear(gains):
    assert not paired_comparison(gains).clear
