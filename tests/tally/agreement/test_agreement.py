import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from eotdash.tally.agreement.overall import OverallAgreement, agreement, busiest
from eotdash.tally.agreement.pairs import overlapping_pairs
from eotdash.votes import Votes
from tests.coached import matrix_votes

tables = arrays(
    int, st.tuples(st.integers(2, 12), st.integers(2, 5)), elements=st.integers(-1, 3), fill=st.nothing()
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables)
def test_alpha_is_the_krippendorff_packages(table):
    shared = table[(table >= 0).sum(axis=1) > 1]
    assume(len(set(shared[shared >= 0])) > 1)
    expected = krippendorff.alpha(np.where(table < 0, np.nan, table).T, level_of_measurement="nominal")
    assert agreement(matrix_votes(table, 4)).alpha == pytest.approx(expected, abs=1e-9)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(tables)
def test_pairwise_agreement_is_a_plain_count(table):
    expected = {}
    for a, b in zip(*np.triu_indices(table.shape[1], 1), strict=True):
        both = (table[:, a] >= 0) & (table[:, b] >= 0)
        if both.any():
            expected[a, b] = (both.sum(), (table[both, a] != table[both, b]).sum())
    found = zip(*overlapping_pairs(matrix_votes(table, 4)), strict=True)
    assert {(a, b): (shared, disagreed) for a, b, shared, disagreed in found} == expected


def test_raw_agreement_stands_beside_alpha_which_one_class_leaves_undefined():
    """fast-krippendorff#11"""
    table = np.zeros((5, 4), int)
    assert agreement(matrix_votes(table, 2)) == OverallAgreement(5, pytest.approx(1), None)
    table[0, 0] = 1
    assert agreement(matrix_votes(table)) == OverallAgreement(5, pytest.approx(0.9), pytest.approx(0))


def test_without_shared_items_there_is_nothing_to_measure():
    votes = matrix_votes([[0, -1], [-1, 1]])
    assert agreement(votes) == OverallAgreement(0, None, None)
    assert not len(overlapping_pairs(votes).shared)


def test_a_source_does_not_agree_with_itself_by_repeating():
    rows = [("x", "a", "no")] * 3 + [("x", "b", "yes"), ("y", "a", "no"), ("y", "a", "no")]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    assert agreement(votes).items == 1
    assert agreement(votes).raw == pytest.approx(0)
    assert overlapping_pairs(votes).shared == pytest.approx([1])


def test_the_busiest_sources():
    assert busiest(matrix_votes([[-1, 0, 0], [0, 1, -1], [-1, 1, 1]]), 2) == ("1", "2")
