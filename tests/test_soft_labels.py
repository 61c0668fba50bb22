import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import softmax

from eotdash.soft_labels import class_chances

SHARES = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.5, 0.5, 0], [0.7, 0.2, 0.1]])
LOG_WEIGHTS = np.log([0.5, 0.2, 0.1, 0.1, 0.1])
EVIDENCE = arrays(float, 5, elements=st.floats(-200, 0))


def chances(evidence, hedge=0.0, preset="default"):
    return class_chances((LOG_WEIGHTS + evidence)[:, None], LOG_WEIGHTS, SHARES, hedge, preset)[0]


@settings(derandomize=True, max_examples=50)
@given(EVIDENCE, st.floats(0, 0.2))
def test_each_node_is_shared_out_by_the_votes_at_a_tenth_of_their_worth(evidence, hedge):
    leaning = SHARES * np.exp(evidence[:3] / 10)
    expected = softmax(LOG_WEIGHTS + evidence) @ (leaning / leaning.sum(axis=1, keepdims=True))
    assert chances(evidence, hedge) == pytest.approx((1 - hedge) * expected + hedge / 3, abs=1e-9)


@settings(derandomize=True, max_examples=50)
@given(EVIDENCE)
def test_the_paper_preset_gives_the_mean_of_y(evidence):
    assert chances(evidence, preset="paper") == pytest.approx(softmax(LOG_WEIGHTS + evidence) @ SHARES)
