"""How often the 90% intervals hold the truth, on simulated sources.

python -m benchmarks.intervals [--seeds N] [--methods quick nuts]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.teams import even_team
from eotdash.learn.simulate import Team, paper_team, simulate
from eotdash.model.health import even_sources, evened_health, health_score
from eotdash.posterior import INTERVAL
from eotdash.settings import Settings, auto_temperature
from eotdash.transport.response import linear_response
from eotdash.workspace.fitting import fit_votes


def from_simulator(team):
    """Votes drawn through Eq. 2, fitted at the simulator's T."""

    def draw(seed):
        simulation = simulate(team, seed)
        costs = simulation.costs.astype(np.float32)
        accuracy = np.diagonal(linear_response(costs, team.temperature), axis1=1, axis2=2).mean(axis=1)
        return simulation.votes, Settings(temperature=team.temperature), accuracy, health_score(costs)

    return draw


def from_accuracies(sources, classes, **layout):
    """Sources from 55% to 95% right, fitted at default settings."""

    def draw(seed):
        accuracy = np.random.default_rng([seed, 1]).uniform(0.55, 0.95, sources)
        votes = even_team(accuracy, classes=classes, seed=seed, **layout).votes
        return (
            votes,
            Settings(),
            accuracy,
            evened_health(accuracy, even_sources(classes, auto_temperature(classes))),
        )

    return draw


TEAMS = {
    "The paper's 12 sources, T = 0.25": from_simulator(paper_team()),
    "10 good and 2 guessing, 3 classes, T = 0.05": from_simulator(
        Team(good=10, guessing=2, classes=3, items=500, abstain=0.4, temperature=0.05)
    ),
    "12 sources, 2 classes at 4 : 1, 250 votes each": from_accuracies(
        12, 2, items=600, per_item=5, balance=[0.8, 0.2]
    ),
    "48 sources, 4 classes, 40 votes each": from_accuracies(48, 4, items=384, per_item=5),
    "8 sources, 4 classes, 1,500 votes each": from_accuracies(8, 4, items=1500),
}


def holds(draws, truth):
    low, high = np.quantile(draws, INTERVAL, axis=0)
    return (low <= np.asarray(truth)) & (np.asarray(truth) <= high)


def coverage(draw, method, seeds):
    health, accuracy, settled = [], [], []
    for seed in range(seeds):
        votes, settings, true_accuracy, true_health = draw(seed)
        posterior = fit_votes(votes, replace(settings, method=method, seed=seed)).posterior
        health.append(holds(posterior.health_draws, true_health))
        accuracy.append(holds(posterior.accuracy_draws, true_accuracy))
        settled.append(posterior.diagnostics.converged)
    return {
        "sources": np.size(health),
        "health": np.mean(health),
        "accuracy": np.mean(accuracy),
        "settled": np.mean(settled),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--methods", nargs="+", default=["quick", "nuts"])
    args = parser.parse_args()
    for method in args.methods:
        table = pd.DataFrame({name: coverage(draw, method, args.seeds) for name, draw in TEAMS.items()}).T
        table.loc["Mean"] = table.mean()
        print(method, table.round(3).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
