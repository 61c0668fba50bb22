"""Effective samples per second: our NUTS against the paper's formulation, on the paper's simulation.

python -m benchmarks.nuts_speed

The paper's formulation keeps y for every item and ν for every vote as latent variables. It gets every
advantage that two classes allow: a closed-form normaliser, and the independent coupling in place of
Sinkhorn. Both sides are timed without compilation, and scored on the source whose Eq. 3 mixes worst.
"""

import time

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from arviz_stats.base import array_stats
from numpyro.infer import MCMC, NUTS, init_to_value

from eotdash.learn.simulate import paper_team, simulate
from eotdash.model.engine import fit
from eotdash.model.inference.nuts import WARM_UP
from eotdash.model.size import NUTS_CHAINS, NUTS_DRAWS
from eotdash.settings import Settings


def latent_nu_model(labels, temperature):
    """`right` is each row's diagonal cost. y and ν are the shares of the second class."""
    items, sources = labels.shape
    right = numpyro.sample("right", dist.Beta(1, 2).expand((sources, 2)))
    y = numpyro.sample("y", dist.Uniform().expand((items, 1)))
    nu = numpyro.sample("nu", dist.Uniform().expand((items, sources)))
    slope = ((1 - y) * (1 - 2 * right[:, 0]) + y * (2 * right[:, 1] - 1)) / temperature
    half = jnp.maximum(jnp.abs(slope) / 2, 1e-3)
    numpyro.factor("eq_2", -slope * (nu - 0.5) - jnp.log(jnp.sinh(half) / half))
    numpyro.sample("votes", dist.Bernoulli(nu), obs=labels)


def theirs(votes, temperature):
    labels = np.zeros((len(votes.items), len(votes.sources)), int)
    labels[votes.item, votes.source] = votes.label
    start = {"right": np.full((labels.shape[1], 2), 0.3), "y": 0.1 + 0.8 * labels.mean(axis=1, keepdims=True)}
    sampler = MCMC(
        NUTS(latent_nu_model, init_strategy=init_to_value(values=start)),
        num_warmup=WARM_UP,
        num_samples=NUTS_DRAWS,
        num_chains=NUTS_CHAINS,
        progress_bar=False,
    )
    compiling = []
    jax.monitoring.register_event_duration_secs_listener(
        lambda event, seconds, **_: compiling.append(seconds) if "backend_compile" in event else None
    )
    started = time.perf_counter()
    sampler.run(jax.random.key(0), labels, temperature)
    health = 1 - np.asarray(sampler.get_samples(group_by_chain=True)["right"]).sum(axis=-1)
    seconds, axes = time.perf_counter() - started - sum(compiling), {"chain_axis": 0, "draw_axis": 1}
    return array_stats.ess(health, **axes).min(), array_stats.rhat(health, **axes).max(), seconds


def ours(votes, temperature):
    settings = Settings(preset="paper", method="nuts", temperature=temperature)
    fit(votes, settings)
    posterior = fit(votes, settings)[0]
    return posterior.diagnostics.ess, posterior.diagnostics.r_hat, posterior.seconds


def main():
    jax.config.update("jax_num_cpu_devices", NUTS_CHAINS)
    team, rates = paper_team(), []
    for name, method in (("ν integrated out", ours), ("a latent ν per vote", theirs)):
        ess, r_hat, seconds = method(simulate(team).votes, team.temperature)
        rates.append(ess / seconds)
        print(
            f"{name}: ESS {ess:.0f}, R-hat {r_hat:.3f}, {seconds:.1f} s, {rates[-1]:.1f} a second", flush=True
        )
    print(f"Ratio: {rates[0] / rates[1]:.1f}")


if __name__ == "__main__":
    main()
