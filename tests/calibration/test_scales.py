"""A fit on a scale, through the API."""

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.analysis.coaching.feedback import feedback
from tests.driving import said
from tests.simulated import raters

PLANTED = {
    "lenient": (0.8, 1, 0.5),
    "harsh": (-0.8, 1, 0.5),
    "avoids the ends": (0, 0.4, 0.3),
    "noisy": (0, 1, 1.5),
    "reverses the scale": (0, -1, 0.5),
}
GRADES, TRUTH = raters({f"fair {n}": (0, 1, 0.5) for n in range(5)} | PLANTED)


@pytest.fixture(scope="module")
def result():
    return eotdash.fit(GRADES, sources=list(GRADES))


def test_each_planted_habit_is_named_and_nobody_else(result):
    flags = result.sources.set_index("source")["flags"]
    assert flags[flags != ""].to_dict() == {name: name for name in PLANTED}
    assert (
        "grades more lenient than the team" in result.findings.set_index("source").loc["lenient", "finding"]
    )
    assert "grades from it on average" in str(feedback(result.diagnosis.review, "harsh").summary)


def test_labels_are_nearer_than_the_median_and_scores_hold_the_truth(result):
    labels = result.labels
    assert np.abs(labels["label"].astype(int) - TRUTH).mean() < np.abs(GRADES.median(axis=1) - TRUTH).mean()
    assert labels["score"].to_numpy() == pytest.approx(result.soft_labels @ np.arange(1, 8), abs=1e-5)
    assert ((labels["score_low"] <= TRUTH) & (labels["score_high"] >= TRUTH)).mean() > 0.9
    pd.testing.assert_frame_equal(result.predict(GRADES, sources=list(GRADES)).labels, labels, atol=1e-5)


def test_with_gold_the_error_and_health_are_plain_counts(result):
    scored = result.with_known(gold=TRUTH)
    sources = scored.sources.set_index("source")
    errors = GRADES.sub(TRUTH, axis=0).abs()
    assert sources["error"].to_dict() == pytest.approx(errors.mean().to_dict(), abs=0.02)
    blind = {
        name: np.abs(np.subtract.outer(own.to_numpy(), np.arange(1, 8))).mean()
        for name, own in GRADES.items()
    }
    counted = 1 - errors.groupby(TRUTH).mean().mean() / pd.Series(blind)
    assert sources["health"].drop("reverses the scale").to_dict() == pytest.approx(
        counted.drop("reverses the scale").to_dict(), abs=0.08
    )
    assert scored.summary["gold"]["error"] == pytest.approx(
        np.abs(result.labels["label"].astype(int) - TRUTH).mean()
    )


def test_a_few_known_labels_correct_a_team_that_is_lenient_as_a_whole():
    grades, truth = raters(dict.fromkeys("abcdefghij", (1, 1, 0.5)))
    blind = eotdash.fit(grades, sources=list(grades))
    taught = blind.with_known(anchor={item: truth[item] for item in range(40)}, random_sample=True)
    before, after = ((each.labels["score"] - truth)[40:].mean() for each in (blind, taught))
    assert before > 0.6
    assert abs(after) < 0.25


def test_the_pages_count_in_grades(result, save_project, open_page):
    project = save_project(result.diagnosis)
    assert len(open_page("health").get("vega_lite_chart")) == 3
    assert "grades off on average" in said(open_page("labels"))
    assert open_page("pruning").metric[0].label == "Estimated error in grades"
    app = open_page("data")
    app.radio[0].set_value("No order")
    next(button for button in app.button if button.label == "Save").click().run()
    assert not project.votes().question.ordered
    assert "older fit" in said(open_page("health"))
