"""Each breakdown is what the whole measure gives on that part of the votes."""

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.slices import item_slices
from eotdash.tally.agreement.overall import agreement
from eotdash.tally.agreement.pairing import Pairing
from tests.changing import changed
from tests.coached import matrix_votes
from tests.panels import MODELS, PEOPLE, noisy_table, panel, with_repeats


def sparse_votes(sources=6, items=60, missing=0.55):
    return with_repeats(matrix_votes(noisy_table(np.linspace(0.2, 0.9, sources), items, 4, missing), 4))


@pytest.mark.parametrize(
    ("ordered", "votes", "error"),
    [(False, sparse_votes(), 1e-9), (True, sparse_votes(), 1e-9), (True, sparse_votes(30, 300, 0.9), 1e-3)],
)
def test_alpha_without_each_source(ordered, votes, error):
    votes = changed(votes, ordered=ordered)
    found = Study(votes).sources.set_index("source")["alpha_without"]
    expected = {name: agreement(votes.without_sources([name])).alpha for name in votes.sources}
    assert found.to_dict() == pytest.approx(expected, abs=error)


def test_repeat_votes_are_paired_only_with_other_sources():
    votes, expected = sparse_votes(), np.zeros((4, 4))
    for one, other in np.argwhere(np.equal.outer(votes.item, votes.item)):
        if votes.source[one] != votes.source[other]:
            others = len(set(votes.source[votes.item == votes.item[one]])) - 1
            expected[votes.label[one], votes.label[other]] += votes.weight[one] * votes.weight[other] / others
    assert Pairing(votes).coincidences() == pytest.approx(expected)
    assert agreement(votes).raw == pytest.approx(expected.trace() / expected.sum())


def test_a_class_is_measured_against_the_rest():
    votes = sparse_votes()
    for code, row in enumerate(Study(votes).classes.itertuples()):
        two = changed(votes, classes=("rest", "it"), label=(votes.label == code).astype(np.int32))
        assert (row.alpha, row.low, row.high) == pytest.approx(Study(two).figures["alpha_nominal"])


def test_a_pair_is_measured_as_if_it_were_alone():
    votes = changed(sparse_votes(4), ordered=True)
    pairs = Study(votes).pairs
    assert len(pairs) == 6
    for row in pairs.itertuples():
        alone = Study(votes.without_sources({*votes.sources} - {row.source, row.other}))
        assert (row.kappa, row.low, row.high) == pytest.approx(alone.figures["cohen_kappa_weighted"])
        assert (row.items, row.raw_agreement) == pytest.approx(
            (alone.items, alone.figures["raw_agreement"].value)
        )


def test_groups_within_and_between():
    table = noisy_table([0.8] * 6)
    votes = panel(table=table)
    study = Study(votes)
    found = study.groups.set_index(["group", "other"])
    assert found.loc[("people", "people"), "alpha"] == pytest.approx(
        agreement(votes.without_sources(MODELS)).alpha
    )
    assert found.loc[("models", "people"), "raw_agreement"] == pytest.approx(
        (table[:, :3, None] == table[:, None, 3:]).mean()
    )
    assert study.busiest == (*sorted(MODELS), *PEOPLE)


MOMENTS = pd.date_range("2024-03-01", periods=200, freq="5h")


@pytest.mark.parametrize(
    "cells",
    [
        1_700_000_000 + np.arange(200),
        1_700_000_000_000 + np.arange(200),
        1 + np.arange(200) / 1e8,
        MOMENTS.strftime("%Y-%m-%dT%H:%M:%SZ"),
        MOMENTS.strftime("%d/%m/%Y %H:%M"),
        MOMENTS.strftime("%m/%d/%Y %H:%M"),
    ],
)
def test_times_and_close_numbers_fall_into_four_quarters_in_order(cells):
    cells = pd.Series(cells).astype("str")
    slices = item_slices(panel(item_info=pd.DataFrame({"when": cells})), "when")
    assert slices.codes.tolist() == [item // 50 for item in range(200)]
    assert slices[0] == f"{cells[0]} to {cells[49]}"


def test_slices_of_few_values_empty_cells_and_texts():
    texts = pd.Series(["a" * (1 + item % 2) for item in range(199)] + [None], dtype="str")
    votes = panel(item_info=pd.DataFrame({"text": texts, "none": ""}))
    assert list(item_slices(votes, "text length").categories) == ["1", "2", "(empty)"]
    assert list(item_slices(votes, "none").categories) == ["(empty)"]
