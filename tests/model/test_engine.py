import itertools
import logging
from dataclasses import replace
from operator import attrgetter

import jax
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from benchmarks.teams import even_team
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.verdict import judge
from eotdash.errors import InputError
from eotdash.model import engine
from eotdash.model.inference import laplace
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed

ACCURACY = np.array([0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.85, 0.75])
VOTES = even_team(ACCURACY, 600, classes=3, per_item=4).votes


@pytest.fixture(scope="module")
def fit():
    return fit_votes(VOTES, Settings())


def test_progress_only_rises_and_an_exception_from_it_cancels(fit):
    shares = []
    engine.fit(VOTES, Settings(), lambda share, step: shares.append(share))
    assert shares == sorted(shares)
    assert shares[0] == 0 < shares[-1] < 1
    with pytest.raises(ZeroDivisionError):
        engine.fit(VOTES, Settings(), lambda share, step: 1 / (share < 0.3))


@pytest.mark.parametrize("seed", range(3))
def test_equal_sources_that_disagree_tie(seed):
    patterns = [*itertools.product("01", repeat=3), *["000", "111"] * 6, *itertools.permutations("01.")] * 5
    rows = [
        (str(n), str(s), vote) for n, row in enumerate(patterns) for s, vote in enumerate(row) if vote != "."
    ]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    status = fit_votes(votes, Settings(seed=seed)).labelling.answers.table()["status"]
    assert status.tolist() == ["tie" if "." in row else "decided" for row in patterns]


@pytest.mark.parametrize(
    ("votes", "settings", "message"),
    [
        (VOTES, Settings(exclude=VOTES.sources), "Keep at least one"),
        (VOTES, Settings(exclude=("nobody",)), "no source called 'nobody'"),
        (VOTES, Settings(class_balance=(0.5, 0.5)), "2 shares, but there are 3"),
        (Votes.from_frame(VOTES.to_frame().assign(label="a")), Settings(), "Only one class"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_the_cause(votes, settings, message):
    with pytest.raises(InputError, match=message):
        engine.fit(votes, settings)


@pytest.mark.parametrize(
    ("classes", "settings", "message"),
    [
        (56, Settings(method="nuts"), "quick method"),
        (56, Settings(psi=0.001), "hours"),
        (200, Settings(), "GB"),
    ],
)
def test_a_fit_that_is_too_big_is_refused_before_it_starts(classes, settings, message):
    votes = even_team([0.8] * 1200, 2000, per_item=5).votes
    with pytest.raises(InputError, match=message):
        engine.fit(changed(votes, classes=tuple(map(str, range(classes)))), settings)


def consensus(fit):
    return fit.consensus.probabilities


def test_the_fit_is_close_to_bayes_with_the_true_accuracies(fit):
    scores = np.zeros((600, 3))
    np.add.at(scores, (VOTES.item, VOTES.label), np.log(2 * ACCURACY / (1 - ACCURACY))[VOTES.source])
    assert np.abs(consensus(fit) - softmax(scores, axis=1)).mean() < 0.04
    accuracy = np.einsum("lcc->l", fit.consensus.response) / 3
    assert (np.abs(accuracy - ACCURACY) < 3 * np.sqrt(0.25 / 300)).all()
    assert judge(fit).sound


def test_rows_of_costs_and_shares_sum_to_one(fit):
    for mean, low, high in (fit.confusions.costs, fit.confusions.shares):
        np.testing.assert_allclose(mean.sum(axis=-1), 1, atol=1e-3)
        assert ((low <= mean) & (mean <= high)).all()


def test_a_seed_repeats_a_fit_and_gold_never_reaches_the_labels(fit):
    again = fit_votes(changed(VOTES, gold=np.roll(VOTES.known.gold.labels, 1)), Settings())
    np.testing.assert_array_equal(again.labelling.answers.soft, fit.labelling.answers.soft)
    other = fit_votes(VOTES, Settings(seed=1))
    assert 0 < np.abs(other.labelling.answers.soft - fit.labelling.answers.soft).mean() < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_reordering_and_renaming_changes_nothing(fit, seed):
    rng = np.random.default_rng(seed)
    frame = "x" + VOTES.to_frame().sample(frac=1, random_state=seed)
    shuffled = Votes.from_frame(frame, classes=["x" + name for name in rng.permutation(VOTES.classes)])
    found, plain = (
        fit_votes(shuffled, Settings()),
        replace(fit, votes=changed(VOTES, gold=VOTES.known.anchors.labels)),
    )
    item, source, label = (
        pd.Index(attrgetter(kind)(shuffled)).get_indexer(["x" + name for name in attrgetter(kind)(VOTES)])
        for kind in ("items.names", "sources", "classes")
    )
    np.testing.assert_array_equal(
        found.posterior.cost[np.ix_(range(3), source, label, label)], fit.posterior.cost
    )
    np.testing.assert_allclose(
        found.labelling.answers.soft[np.ix_(item, label)], plain.labelling.answers.soft, atol=1e-5
    )
    np.testing.assert_allclose(
        found.figures["health"].draws[source], plain.figures["health"].draws, atol=1e-4
    )


def test_judging_by_the_others_is_labelling_without_the_source(fit):
    own, (best, chance) = VOTES.source == 2, fit.consensus.by_others
    without = consensus(Diagnosis.of(VOTES.select(~own), fit.posterior))[VOTES.item[own]]
    np.testing.assert_allclose(chance[own], without.max(axis=1), atol=1e-4)
    np.testing.assert_array_equal(best[own], without.argmax(axis=1))


def test_changing_t_or_the_balance_compiles_no_model_and_a_given_balance_is_met(fit, caplog):
    with jax.log_compiles(), caplog.at_level(logging.WARNING):
        other = fit_votes(VOTES, Settings(temperature=0.01, class_balance=(0.2, 0.3, 0.5)))
    assert "log_posterior" not in caplog.text
    np.testing.assert_allclose(other.consensus.balance, (0.2, 0.3, 0.5), atol=1e-4)


def test_a_high_t_is_a_ceiling_and_the_fit_says_so():
    fit = fit_votes(VOTES, Settings(temperature=0.2))
    assert np.einsum("lcc->lc", fit.consensus.response).max() <= fit.posterior.ceiling + 1e-3 < 0.6
    assert "ceiling" in str(judge(fit).cautions)


@pytest.mark.parametrize("settings", [Settings(psi=0.29), Settings(lam=0.02), Settings(lam=100.0)])
def test_psi_and_lam_change_the_fit_and_leave_it_sound(fit, settings):
    other = fit_votes(VOTES, settings)
    assert np.abs(consensus(other) - consensus(fit)).max() > 0.03
    assert other.measures.against_majority.model > fit.measures.against_majority.model - 0.03


def test_the_paper_preset_has_an_abstain_column_ranks_by_eq_3_and_is_not_calibrated():
    fit = fit_votes(
        changed(VOTES, gold=VOTES.known.anchors.labels), Settings(preset="paper", temperature=0.02)
    )
    assert fit.posterior.cost.shape == (3, 8, 3, 4)
    assert fit.sources.sort_values("rank")["health_paper"].is_monotonic_decreasing
    np.testing.assert_allclose(fit.labelling.answers.soft, consensus(fit), atol=3e-3)
    # Each source is asked about half of the items.
    silent = np.exp(fit.posterior.silence) @ np.exp(fit.posterior.log_weights)
    assert silent.mean() == pytest.approx(0.5, abs=0.05)


def test_a_fit_that_has_not_converged_says_so(monkeypatch):
    monkeypatch.setattr(laplace, "MAX_STEPS", 3)
    assert "did not converge" in judge(fit_votes(VOTES, Settings())).headline


def test_nuts_agrees_with_the_quick_method(fit):
    nuts = fit_votes(VOTES, Settings(method="nuts"))
    assert nuts.posterior.diagnostics.converged
    assert np.abs(consensus(nuts) - consensus(fit)).mean() < 0.02
    (quick, low, high), (sampled, *ends) = fit.posterior.cost, nuts.posterior.cost
    assert (np.abs(quick - sampled) < (ends[1] - ends[0]) / 2).all()
    assert 0.7 < np.median((high - low) / (ends[1] - ends[0])) < 1.4
