"""Votes and settings in, a posterior out."""

import time
from dataclasses import replace
from functools import cache

import jax
import numpy as np

from eotdash.arrays import Floats
from eotdash.costs import health_score
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.model.inference.laplace import laplace
from eotdash.model.inference.target import Approximation, Target
from eotdash.model.inference.variational import variational
from eotdash.model.likelihood import Observed, log_posterior
from eotdash.model.paper import Paper
from eotdash.model.pooled import Pooled
from eotdash.model.prior import Prior, Tables
from eotdash.model.responses import Transport
from eotdash.model.rough import rough_counts
from eotdash.model.size import check_size, vote_columns
from eotdash.posterior import INTERVAL, Posterior
from eotdash.progress import Progress, stretch, unwatched
from eotdash.settings import Preset, Settings
from eotdash.tally.sources.profiles import Profiles, profile
from eotdash.threads import one_blas_thread
from eotdash.transport.response import ceiling
from eotdash.votes import UNKNOWN, Votes

PRIORS: dict[Preset, type[Prior]] = {"default": Pooled, "paper": Paper}
_FEWEST_DRAWS, _CELLS_AT_ONCE = 20, 4_000_000


@one_blas_thread()
@jax.enable_x64(False)
def fit(votes: Votes, settings: Settings, progress: Progress = unwatched) -> tuple[Posterior, Profiles]:
    """The profiles have the votes without the excluded sources. An exception from `progress` cancels it."""
    started = time.perf_counter()
    progress(0, "Preparing")
    votes = votes.without_sources(settings.exclude)
    _check(votes, settings)
    sources, columns = len(votes.sources), vote_columns(votes, settings)
    found = profile(votes, None if settings.assumes.profiles else np.arange(sources, dtype=np.int32))
    profiles = found if settings.assumes.profiles else replace(found, side=np.full_like(found.side, UNKNOWN))
    prior = PRIORS[settings.preset].of(profiles, settings, Transport.of(settings, columns))
    observed = Observed.of(profiles)
    target = Target(log_posterior, jax.device_put((prior, observed)), prior.start())

    progress(0.02, "Compiling, once for each size of data")
    approximation = _approximate(target, prior, observed, profiles, settings, stretch(progress, 0.05, 0.9))
    progress(0.9, "Summarising")
    tables = _mean_tables(target, approximation.centres)
    if not np.isfinite(tables.evidence).all():
        raise InputError("The fit broke down at these settings. Move T, ψ and λ nearer to their defaults.")
    cost, health = _summarise_costs(prior, approximation, sources)
    source, label = profiles.patterns.order
    posterior = Posterior(
        settings=settings,
        temperature=settings.temperature_for(columns),
        ceiling=_ceiling(columns, settings.temperature_for(columns)),
        sources=votes.sources,
        classes=votes.classes,
        diagnostics=replace(approximation.diagnostics, draws=len(health)),
        seconds=time.perf_counter() - started,
        cost=cost[:, source][:, :, label][..., np.r_[label, len(label) : columns]],
        health_paper_draws=health[:, source],
        nodes=np.asarray(tables.nodes)[:, label],
        log_weights=np.asarray(tables.log_weights),
        silence=np.asarray(tables.silence)[source],
        evidence=np.asarray(tables.evidence)[np.ix_(source, label)],
        family=profiles.family,
    )
    return posterior, found


def _check(votes: Votes, settings: Settings) -> None:
    if not len(votes):
        raise InputError("There are no votes to fit." + " Keep at least one source." * bool(settings.exclude))
    if len(votes.classes) < 2:
        advice = "Only one class, {name}, has votes. Declare the other classes to fit these votes."
        raise InputError(Message(advice, name=votes.classes[0]))
    if settings.class_balance and len(settings.class_balance) != len(votes.classes):
        raise InputError(
            f"The class balance has {len(settings.class_balance)} shares, "
            f"but there are {len(votes.classes)} classes."
        )
    check_size(votes, settings)


def _approximate(
    target: Target,
    prior: Prior,
    observed: Observed,
    profiles: Profiles,
    settings: Settings,
    progress: Progress,
) -> Approximation:
    rng, sources = np.random.default_rng(settings.seed), len(profiles.side)
    curvature = prior.curvature(rough_counts(profiles.patterns, observed.worth))
    if settings.method == "nuts":
        from eotdash.model.inference.nuts import nuts  # NumPyro is slow to import.

        jitter = 0.1 if curvature else min(0.1, settings.temperature_for(len(profiles.votes.classes)))
        return nuts(
            target, lambda draws: health_score(prior.costs(draws))[:, :sources], jitter, rng, progress
        )
    if curvature:
        return laplace(target, curvature, rng, progress)

    def labels_moved(before: Floats, after: Floats) -> float:
        one, other = (np.asarray(_labels(target(point)[2], observed)) for point in (before, after))
        return float(np.average(np.abs(one - other).sum(axis=1) / 2, weights=observed.worth))

    return variational(target, labels_moved, rng, progress)


@jax.jit
def _labels(tables: Tables, observed: Observed) -> jax.Array:
    return jax.nn.softmax(observed.log_joint(tables), axis=1) @ tables.nodes


def _mean_tables(target: Target, points: Floats) -> Tables:
    total = jax.device_get(target(points[0])[2])
    for point in points[1:]:
        total = jax.tree.map(np.add, total, jax.device_get(target(point)[2]))
    return Tables(*(part / len(points) for part in total))


def _summarise_costs(prior: Prior, approximation: Approximation, sources: int) -> tuple[Floats, Floats]:
    """(3, L, d, K) Each cost with its interval, and (S, L) draws of Eq. 3."""
    centre = prior.costs(approximation.centres)[:, :sources].mean(axis=0)
    count = int(np.clip(_CELLS_AT_ONCE // centre.size, _FEWEST_DRAWS, approximation.diagnostics.draws or 60))
    draws, step = np.empty((count, *centre.shape), np.float32), max(2, _CELLS_AT_ONCE // centre.size)
    for start in range(0, count, step):
        draws[start : start + step] = prior.costs(approximation.draw(min(step, count - start)))[:, :sources]
    health = health_score(draws)
    draws.sort(axis=0)
    # Weibull's quantiles, which hold 90% of the posterior even when there are few draws.
    low, high = (draws[round(share * (count + 1)) - 1] for share in INTERVAL)
    return np.stack([centre, np.minimum(low, centre), np.maximum(high, centre)]), health


@cache
def _ceiling(columns: int, temperature: float) -> float:
    compiled = jax.jit(ceiling, static_argnums=0, compiler_options={"xla_backend_optimization_level": 0})
    return float(compiled(columns, temperature))
