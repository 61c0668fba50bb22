from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.analysis.coaching.decisions import Decision, labelling_decisions
from eotdash.analysis.coaching.feedback import batches_of, feedback
from eotdash.analysis.coaching.meetings import guideline_list
from eotdash.analysis.findings.review import Review
from eotdash.analysis.labels.exhibits import Exhibit, exhibit
from eotdash.examples.habits import leaning, mixing, sound
from eotdash.votes import Origin
from tests.changing import changed
from tests.coached import checked_by_truth, matrix_votes, team_fit, voting

SHARED = Path(__file__).parents[4] / "shared"


def corrected_labels(decisions):
    return {each.item: each.label for each in labelling_decisions(decisions)}


def feedback_for(habit, items=400):
    truth, table = voting([habit, *[sound(4, 0.9)] * 3], items)
    return feedback(Review(checked_by_truth(matrix_votes(table, 4), truth)), "0"), truth, table


def test_a_confusion_is_counted_against_the_rest_of_the_team_and_leads_the_review():
    found, truth, table = feedback_for(mixing(sound(4, 0.92), 1, 2, 0.7, 0))
    [confusion] = found.confusions
    assert str(confusion.title) == "'1' taken for '2'"
    assert confusion.rate == pytest.approx((table[truth == 1, 0] == 2).mean())
    assert confusion.typical == pytest.approx((table[truth == 1, 1:] == 2).mean())
    assert {str(point.title) for point in found.strengths[:2]} == {"'0'", "'3'"}
    assert sorted(found.mistakes["code"]) == np.flatnonzero(table[:, 0] != truth).tolist()
    assert found.mistakes[["other", "voted"]].head(20).drop_duplicates().to_numpy().tolist() == [["1", "2"]]


def test_someone_who_over_uses_a_class_can_still_be_relied_on_for_the_rest():
    found, truth, table = feedback_for(leaning(sound(4, 0.95), 0, 0.4))
    assert {str(point.title): point.rate for point in found.strengths} == {
        f"'{voted}'": pytest.approx((truth[table[:, 0] == voted] == voted).mean()) for voted in (1, 2, 3)
    }


def test_no_claim_outruns_the_data():
    assert feedback_for(sound(4, 0.9))[0].confusions == []
    assert feedback_for(leaning(sound(4, 0.9), 0, 0.97))[0].strengths == []
    few = feedback_for(sound(4, 0.1), items=15)[0]
    assert (few.strengths, few.confusions) == ([], [])
    assert "too few" in str(few.summary)


def test_feedback_follows_the_batch():
    fit = team_fit()
    first, second = (
        feedback(Review(fit.review.checks.select(fit.votes.batch == n)), "annotator 04") for n in (0, 1)
    )
    assert all(str(point.title).endswith("for 'bug'") for point in first.confusions)
    assert (len(first.confusions), len(second.confusions)) == (3, 0)
    assert batches_of(fit.votes, "annotator 14") == ["round 2"]


def test_no_feedback_names_anyone():
    found = team_fit().review
    for source in found.checks.votes.sources:
        assert "annotator" not in repr(replace(feedback(found, source), source=""))


def test_the_latest_verdict_on_an_item_holds():
    wrong = Decision("a", "x", "cat", "dog", "wrong")
    right = Decision("b", "x", "fox", "dog", "right")
    assert corrected_labels([wrong]) == {"x": "dog"}
    assert corrected_labels([wrong, right]) == {"x": "fox"}
    assert corrected_labels([wrong, right, replace(wrong, note="reworded")]) == {"x": "fox"}
    assert corrected_labels([wrong, replace(right, verdict=None, note="hmm")]) == {"x": "dog"}
    assert corrected_labels([wrong, replace(right, verdict="unclear")]) == {}


def test_unclear_items_and_notes_collect_by_pair():
    votes = changed(matrix_votes(np.zeros((3, 2), int)), item_info=pd.DataFrame({"text": ["p", None, "r"]}))
    log = [
        Decision("0", "0", "a", "b", "right", "a note"),
        Decision("0", "1", "c", "d", "unclear"),
        Decision("1", "gone", "d", "c", "unclear"),
        Decision("1", "2", "a", "b", "unclear"),
        Decision("1", "2", "a", "b", "wrong"),
    ]
    assert guideline_list(votes, log)[["classes", "item", "text", "note"]].to_numpy().tolist() == [
        ["a / b", "0", "p", "a note"],
        ["c / d", "1", "", ""],
    ]
    assert guideline_list(matrix_votes([[0]]), []).empty


@pytest.mark.parametrize(
    ("column", "value", "shown"),
    [
        ("image", "data:image/png;base64,AA\nAA", Exhibit(embedded_image="data:image/png;base64,AAAA")),
        ("image", "https://example.org/a b.png", Exhibit(remote_image="https://example.org/a%20b.png")),
        ("image", "/home/someone/a.png", Exhibit(image_name="a.png")),
        ("image", "file:///home/someone/a.png", Exhibit(image_name="a.png")),
        ("image", "//example.org/a.png", Exhibit(image_name="a.png")),
        ("image", "http://[broken/a.png", Exhibit(image_name="a.png")),
        ("link", "javascript:alert(1)", Exhibit()),
        ("link", "http://example.org/task/1", Exhibit(link="http://example.org/task/1")),
        ("text", None, Exhibit()),
        ("reviewer", "a name", Exhibit()),
    ],
)
def test_what_is_shown_of_an_item(column, value, shown):
    assert exhibit(changed(matrix_votes([[0]]), item_info=pd.DataFrame({column: [value]})), 0) == shown


@pytest.mark.slow
@pytest.mark.parametrize("name", ["datasets/dog", "panels/lesion"])
def test_the_others_never_chose_what_fewer_of_them_did_than_sided_with_the_person(name):
    if not (path := SHARED / name / "labels.csv").exists():
        pytest.skip("needs the public sets")
    frame, listed = pd.read_csv(path, dtype="str"), 0
    for _, table in frame.groupby("question") if "question" in frame else [("", frame)]:
        review, cast = (
            eotdash.fit(table.filter(["item", "source", "label"])).diagnosis.review,
            table.value_counts(["item", "label"]),
        )
        for source in review.checks.votes.sources:
            for row in feedback(review, source).mistakes.itertuples():
                listed += 1
                assert cast[row.item, row.other] > cast[row.item, row.voted] - 1
    assert listed > 400


def test_a_picked_label_outranks_the_others_in_a_meeting():
    fit = team_fit()
    first = feedback(fit.review, "annotator 07").mistakes.iloc[0]
    upheld = replace(fit, votes=fit.votes.with_anchors({first["item"]: first["voted"]}, Origin.PICKED))
    assert first["item"] not in set(feedback(upheld.review, "annotator 07").mistakes["item"])
