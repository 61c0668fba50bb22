"""The paragraph for a paper says nothing untrue."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.analysis.groups.agreement import Study
from eotdash.reports.agreement.figures import number
from eotdash.reports.agreement.paragraph import paragraph
from tests.changing import changed
from tests.coached import matrix_votes
from tests.panels import MODELS, PEOPLE, noisy_table, panel

KINDS = dict.fromkeys(PEOPLE, "person") | dict.fromkeys(MODELS, "model")


def about(*questions):
    return paragraph({str(place): Study(votes) for place, votes in enumerate(questions)})


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.996, "0.996"),
        (1 - 1e-12, "1.00"),
        (0.7996, "0.7996"),
        (0.666, "0.666"),
        (0.003, "0.003"),
        (0.5312, "0.53"),
    ],
)
def test_a_figure_is_not_rounded_onto_a_landmark(value, text):
    assert number(value) == text


@settings(derandomize=True, deadline=None)
@given(st.floats(-1, 1))
def test_a_figure_stays_close_and_on_its_side_of_each_bound(value):
    written = float(number(value))
    assert written == pytest.approx(value, abs=0.00501)
    assert all((written >= bound) == (round(value, 6) >= bound) for bound in (0, 0.667, 0.8, 1))


def test_one_disagreement_among_many_is_not_full_agreement():
    table = np.tile([[0], [1]], (400, 3))
    table[0, 0] = 1
    assert "was 0.998 (" in about(matrix_votes(table))


def test_a_rater_who_overlaps_with_nobody_is_not_counted():
    table = np.full((60, 3), -1)
    table[:50, :2], table[50:, 2] = noisy_table([0.9, 0.9], 50), 1
    said = about(matrix_votes(table))
    assert "among 2 raters on 50 items" in said
    assert "Cohen's kappa was" in said
    assert "1 more rater who shared no item" in said
    assert "Another 10 items had only one rater" in said


def test_every_question_is_accounted_for():
    sound = [matrix_votes(noisy_table([0.8] * 3, seed=seed)) for seed in range(2)]
    said = about(*sound, matrix_votes(np.zeros((20, 3), int)), matrix_votes([[0, -1, -1], [-1, 1, -1]]))
    assert "each of 4 questions. On 2 questions, Krippendorff's alpha (nominal) ranged from" in said
    assert "On 1 question, all gave one answer, so agreement was undefined." in said
    assert "On 1 question, no item had two raters." in said


@pytest.mark.parametrize("questions", [1, 2])
def test_models_are_named_as_such(questions):
    def said(**changes):
        return about(*(panel(seed=seed, **changes) for seed in range(questions)))

    assert "6 raters (3 people and 3 models)" in said(kinds=KINDS)
    assert "Among the reference's 3 people alone" in said(kinds=KINDS)
    assert "Among the 3 people alone" in said(kinds=KINDS, reference=())
    assert "reference's 2 raters (1 person and 1 model)" in said(kinds=KINDS, reference=("ann", "good"))
    assert "6 raters (including 1 model)" in said(kinds={"good": "model"})
    assert "people" not in said()


def test_sources_that_were_pruned_and_grades_that_were_rounded_are_owned_up_to():
    said = paragraph({"": Study(changed(panel(), ordered=True, rounded=True))}, excluded=2)
    assert "We had excluded 2 more raters" in said
    assert "scores that we had rounded" in said
