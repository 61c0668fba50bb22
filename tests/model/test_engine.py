import itertools
import logging
from dataclasses import replace

import jax
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from benchmarks.teams import even_team
from eotdash.analysis.labels.answers import label_table
from eotdash.analysis.labels.predict import judged_by_others, predict
from eotdash.errors import InputError
from eotdash.model import engine, inference, summary
from eotdash.model.latents import chunk_size, dimension
from eotdash.progress import unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.fitting import fit_votes

ACCURACY = np.array([0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.85, 0.75])
VOTES = even_team(ACCURACY, 600, classes=3, per_item=4).votes


@pytest.fixture(scope="module")
def fit():
    return fit_votes(VOTES, Settings())


def test_soft_labels_are_close_to_bayes_with_the_true_accuracies(fit):
    scores = np.zeros((600, 3))
    np.add.at(scores, (VOTES.item, VOTES.label), np.log(2 * ACCURACY / (1 - ACCURACY))[VOTES.source])
    assert np.abs(fit.posterior.soft_labels - softmax(scores, axis=1)).mean() < 0.04
    assert fit.posterior.diagnostics.converged
    assert fit.posterior.warnings == ()


def test_accuracy_is_within_three_of_its_own_standard_errors(fit):
    draws = fit.posterior.accuracy_draws
    assert (np.abs(draws.mean(axis=0) - ACCURACY) < 3 * draws.std(axis=0)).all()
    assert draws.std(axis=0).max() < 2 * np.sqrt(0.25 / 300)


def test_rows_of_costs_and_responses_sum_to_one(fit):
    for mean, low, high in (fit.posterior.cost, fit.posterior.response):
        np.testing.assert_allclose(mean.sum(axis=-1), 1, atol=1e-3)
        assert ((low <= mean) & (mean <= high)).all()


def test_a_seed_repeats_a_fit_and_gold_never_reaches_it(fit):
    again = fit_votes(replace(VOTES, gold=np.roll(VOTES.gold, 1)), Settings()).posterior
    np.testing.assert_array_equal(again.health_draws, fit.posterior.health_draws)
    other = fit_votes(VOTES, Settings(seed=1)).posterior
    assert not np.array_equal(other.health_draws, again.health_draws)


@pytest.mark.parametrize("seed", range(3))
def test_reordering_and_renaming_changes_nothing(fit, seed):
    rng = np.random.default_rng(seed)
    frame = "x" + VOTES.to_frame().sample(frac=1, random_state=seed)
    shuffled = Votes.from_frame(frame, classes=["x" + name for name in rng.permutation(VOTES.classes)])
    found = fit_votes(shuffled, Settings()).posterior
    item, source, label = (
        pd.Index(getattr(shuffled, kind)).get_indexer(["x" + name for name in getattr(VOTES, kind)])
        for kind in ("items", "sources", "classes")
    )
    np.testing.assert_array_equal(found.soft_labels[np.ix_(item, label)], fit.posterior.soft_labels)
    np.testing.assert_array_equal(found.health_draws[:, source], fit.posterior.health_draws)
    np.testing.assert_array_equal(found.cost[np.ix_(range(3), source, label, label)], fit.posterior.cost)
    np.testing.assert_allclose(predict(found, shuffled), found.soft_labels, atol=0.05)


def test_judging_by_the_others_is_predicting_without_the_source(fit):
    own = VOTES.source == 2
    without = predict(fit.posterior, VOTES.select(~own))
    np.testing.assert_allclose(judged_by_others(fit)[own], without[VOTES.item[own]], atol=1e-4)


def test_changing_t_the_balance_or_the_pruned_set_compiles_nothing(fit, caplog):
    changed = Settings(temperature=0.01, class_balance=(0.2, 0.3, 0.5), exclude=("source 4", "source 5"))
    with jax.log_compiles(), caplog.at_level(logging.WARNING):
        posterior = fit_votes(VOTES, changed).posterior
    assert "Compiling" not in caplog.text
    assert len(posterior.sources) == 6
    np.testing.assert_allclose(np.exp(posterior.log_weights) @ posterior.nodes, (0.2, 0.3, 0.5), atol=0.02)


def test_a_high_t_is_a_ceiling_and_the_fit_says_so(fit):
    posterior = fit_votes(VOTES, Settings(temperature=0.2)).posterior
    assert np.einsum("lcc->lc", posterior.response[2]).max() <= posterior.ceiling + 1e-3 < 0.6
    assert any("ceiling" in warning for warning in posterior.warnings)


def test_psi_and_lam_both_change_the_fit(fit):
    for settings in (Settings(psi=0.29), Settings(lam=0.005)):
        posterior = fit_votes(VOTES, settings).posterior
        assert np.abs(posterior.soft_labels - fit.posterior.soft_labels).max() > 0.03
        assert (posterior.soft_labels.argmax(axis=1) == VOTES.gold).mean() > 0.85


def test_the_paper_preset_has_an_abstain_column_where_sources_skip_items():
    posterior = fit_votes(VOTES, Settings(preset="paper", temperature=0.02)).posterior
    assert posterior.cost.shape == (3, 8, 3, 4)
    np.testing.assert_array_equal(posterior.health_draws, posterior.health_paper_draws)
    # Each source is asked about half of the items.
    silent = np.exp(posterior.silence) @ np.exp(posterior.log_weights)
    assert silent.mean() == pytest.approx(0.5, abs=0.05)


def test_anchored_items_keep_their_label_against_the_votes(fit):
    wrong = {VOTES.items[item]: VOTES.classes[(VOTES.gold[item] + 1) % 3] for item in range(3)}
    soft = fit_votes(VOTES.with_anchors(wrong), Settings()).posterior.soft_labels
    np.testing.assert_allclose(soft[:3], np.eye(3)[(VOTES.gold[:3] + 1) % 3], atol=1e-5)


def test_a_fit_that_has_not_settled_goes_on_and_says_so(fit, monkeypatch):
    monkeypatch.setattr(inference, "_MAX_DRIFT", 0)
    posterior = fit_votes(VOTES, Settings()).posterior
    assert not posterior.diagnostics.converged
    assert posterior.diagnostics.steps > fit.posterior.diagnostics.steps
    assert "still changing" in posterior.warnings[0]


def test_drift_is_the_share_of_the_labels_that_differs(fit):
    problem = engine.prepare(VOTES, Settings()).problem
    points = np.random.default_rng(0).standard_normal((2, dimension(problem)), np.float32)
    size = chunk_size(problem)
    before, after = (
        summary.summarise([np.tile(point, (size, 1))], size, problem, unwatched).means.soft_labels
        for point in points
    )
    expected = np.average(np.abs(before - after).sum(axis=1) / 2, weights=np.asarray(problem.count))
    assert summary.labels_moved(*points, problem) == pytest.approx(expected, abs=2e-3)


def test_progress_only_rises_and_an_exception_from_it_cancels(fit):
    shares = []
    engine.fit(VOTES, Settings(), lambda share, step: shares.append(share))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        engine.fit(VOTES, Settings(), lambda share, step: 1 / (share < 0.3))


def test_nuts_agrees_with_the_quick_method(fit):
    quick, nuts = fit.posterior, fit_votes(VOTES, Settings(method="nuts")).posterior
    assert nuts.diagnostics.converged
    assert nuts.diagnostics.r_hat > 1
    gap = np.abs(nuts.accuracy_draws.mean(axis=0) - quick.accuracy_draws.mean(axis=0))
    assert (gap < nuts.accuracy_draws.std(axis=0)).all()
    assert np.abs(nuts.soft_labels - quick.soft_labels).mean() < 0.02
    widths = [np.mean(each.response[2] - each.response[1]) for each in (quick, nuts)]
    # The Gaussian leaves out most correlations, which here errs on the wide side.
    assert 0.9 < widths[0] / widths[1] < 1.5


def test_the_error_of_a_lead_covers_what_another_seed_changes(fit):
    first, second = fit.posterior, fit_votes(VOTES, Settings(seed=1)).posterior
    best_two = np.argsort(-first.soft_labels, axis=1)[:, :2]
    change = np.diff(np.take_along_axis(first.soft_labels - second.soft_labels, best_two, axis=1))[:, 0]
    # The stated error is three standard errors of one fit, and a difference of two has √2 of them.
    assert 0.3 < np.sqrt(np.mean((change / first.lead_error * 3 / 2**0.5) ** 2)) < 2


def test_unsettled_items_move_health_and_accuracy_together(fit, monkeypatch):
    summarise = inference.summarise

    def slipping(*arguments):
        found = summarise(*arguments)
        return found._replace(draws=found.draws._replace(slip=found.draws.slip - 0.1))

    monkeypatch.setattr(inference, "summarise", slipping)
    posterior = fit_votes(VOTES, Settings()).posterior
    assert posterior.accuracy_draws == pytest.approx(fit.posterior.accuracy_draws - 0.1, abs=0.01)
    assert (np.median(posterior.health_draws, axis=0) < np.median(fit.posterior.health_draws, axis=0)).all()


@pytest.mark.parametrize("seed", range(3))
def test_equal_sources_that_disagree_tie(seed):
    patterns = [*itertools.product("01", repeat=3), *["000", "111"] * 6, *itertools.permutations("01.")] * 5
    rows = [
        (str(n), str(s), vote) for n, row in enumerate(patterns) for s, vote in enumerate(row) if vote != "."
    ]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    status = label_table(fit_votes(votes, Settings(seed=seed)))["status"]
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
        engine.fit(replace(votes, classes=tuple(map(str, range(classes)))), settings)
