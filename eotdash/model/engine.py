"""Votes and settings in, a fit out."""

import threading
import time
from dataclasses import replace
from typing import NamedTuple

import jax
import numpy as np

from eotdash.arrays import Codes, Floats
from eotdash.errors import InputError
from eotdash.model.accuracy import accuracy_draws, slips
from eotdash.model.cautions import cautions
from eotdash.model.health import evened_health, recounted
from eotdash.model.inference import compile_quick, run_nuts, run_quick
from eotdash.model.patterns import Patterns, merge_patterns
from eotdash.model.problem import Problem, pose_problem
from eotdash.model.size import check_size, vote_columns
from eotdash.model.summary import Summary
from eotdash.posterior import Diagnostics, Fit, Posterior
from eotdash.progress import Progress, unwatched
from eotdash.settings import Settings
from eotdash.tally.copies import find_copies, voice_shares
from eotdash.tally.sides import only_class
from eotdash.votes import UNKNOWN, Votes

# NumPyro keeps its handlers in one global stack.
_one_fit_at_a_time = threading.Lock()


class Prepared(NamedTuple):
    votes: Votes
    """Without the excluded sources."""
    family: Codes
    side: Codes
    patterns: Patterns
    problem: Problem


@jax.enable_x64(False)
def fit(votes: Votes, settings: Settings, progress: Progress = unwatched) -> Fit:
    """An exception raised by `progress` cancels the fit."""
    started = time.perf_counter()
    progress(0, "Preparing")
    prepared = prepare(votes, settings)
    rng = np.random.default_rng(settings.seed)
    with _one_fit_at_a_time:
        run = run_quick if settings.method == "quick" else run_nuts
        summary, diagnostics = run(prepared.problem, rng, progress)
    if not np.isfinite(summary.means.soft_labels).all():
        raise InputError("The fit broke down at these settings. Move T, ψ and λ nearer to their defaults.")
    posterior = _in_the_users_order(summary, diagnostics, prepared, settings, rng)
    warnings = cautions(posterior, float(prepared.problem.rule_set))
    return Fit(prepared.votes, replace(posterior, warnings=warnings, seconds=time.perf_counter() - started))


def compile_other_route(votes: Votes, settings: Settings) -> None:
    """Moving ψ or λ can switch between the closed form and sampling. Compile the other, in threads."""
    problem = prepare(votes, settings).problem
    with _one_fit_at_a_time:
        compile_quick(replace(problem, linear=not problem.linear))


def prepare(votes: Votes, settings: Settings) -> Prepared:
    kept = votes.without_sources(settings.exclude)
    _check(kept, settings)
    check_size(votes, settings)
    if settings.preset == "paper":
        family, side = (
            np.arange(len(kept.sources), dtype=np.int32),
            np.full(len(kept.sources), UNKNOWN, np.int32),
        )
    else:
        family, side = find_copies(kept), only_class(kept)
    patterns = merge_patterns(kept, voice_shares(kept, family))
    whole = merge_patterns(votes, votes.weight.astype(np.float32)) if settings.exclude else patterns
    problem = pose_problem(patterns, whole, family, side, settings, vote_columns(votes, settings))
    return Prepared(kept, family, side, patterns, problem)


def _check(votes: Votes, settings: Settings) -> None:
    if not len(votes):
        raise InputError("There are no votes to fit." + " Keep at least one source." * bool(settings.exclude))
    if len(votes.classes) < 2:
        raise InputError(
            f"Only one class, {votes.classes[0]!r}, has votes. Declare the other classes to fit these votes."
        )
    if settings.class_balance and len(settings.class_balance) != len(votes.classes):
        raise InputError(
            f"The class balance has {len(settings.class_balance)} shares, "
            f"but there are {len(votes.classes)} classes."
        )


def _in_the_users_order(
    summary: Summary,
    diagnostics: Diagnostics,
    prepared: Prepared,
    settings: Settings,
    rng: np.random.Generator,
) -> Posterior:
    votes, family, side, patterns, problem = prepared
    means, draws = summary.means, summary.draws
    source, label, item = patterns.source_position, patterns.class_position, patterns.pattern_of_item
    cells = np.ix_(np.arange(3), source, label, np.r_[label, len(label) : problem.columns])
    cast = np.bincount(source[votes.source], votes.weight, len(source)).astype(float)
    right, variance = draws.right[:, : len(source)], draws.right_variance[:, : len(source)]
    slip = slips(draws.slip, float(problem.unchecked), problem.sources, rng)
    # Mirrored draws come in pairs. In a rule set, which stays near its prior, they cancel most of the error.
    effective_draws = diagnostics.ess or diagnostics.draws / 2 * (1 + 7 * float(problem.rule_set))
    return Posterior(
        settings=settings,
        temperature=settings.temperature_for(problem.columns),
        ceiling=summary.ceiling,
        sources=votes.sources,
        classes=votes.classes,
        diagnostics=diagnostics,
        warnings=(),
        seconds=0,
        soft_labels=means.soft_labels[item][:, label],
        lead_error=_lead_error(summary, effective_draws)[item],
        cost=np.concatenate([means.cost[None], draws.cost])[cells],
        response=np.concatenate([means.response[None], draws.response])[cells],
        health_draws=_health(summary, prepared, slip)[:, source],
        health_paper_draws=draws.health_paper[:, source],
        accuracy_draws=accuracy_draws(right, variance, slip[:, : len(source)], cast, rng)[:, source],
        nodes=means.shares[:, label],
        log_weights=np.log(draws.weights).mean(axis=0),
        silence=means.silence[source],
        evidence=means.evidence[np.ix_(source, label)],
        family=family,
        side=side,
        hedge=float(jax.device_get(problem).hedge),
    )


def _health(summary: Summary, prepared: Prepared, slip: Floats) -> Floats:
    means, draws, problem = summary.means, summary.draws, prepared.problem
    if problem.preset == "paper":
        return draws.health_paper
    counted = recounted(
        draws.balanced_accuracy, means.response, means.soft_labels, prepared.patterns, summary.ceiling
    )
    accuracy = np.where(np.asarray(problem.side) == UNKNOWN, counted, draws.balanced_accuracy)
    # A source that guesses gains nothing, whichever way the unsettled items fall.
    skill = (accuracy * problem.classes - 1) / (problem.classes - 1)
    return evened_health(accuracy + skill * slip, summary.even)


def _lead_error(summary: Summary, effective_draws: float) -> Floats:
    """Three standard errors of the gap between the best two classes, which at worst move in opposition."""
    means = summary.means
    spread = np.sqrt(np.maximum(means.squares - means.soft_labels**2, 0))
    best_two = np.argsort(-means.soft_labels, axis=1)[:, :2]
    return (
        np.take_along_axis(spread, best_two, axis=1).sum(axis=1) * np.float32(3 / effective_draws**0.5) + 1e-5
    )
