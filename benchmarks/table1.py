"""The paper's Table 1 over ten seeds, beside its own figures: `python -m benchmarks.table1`."""

import argparse

import pandas as pd

from eotdash.learn.experiment import run_experiment
from eotdash.learn.simulate import paper_team
from eotdash.learn.table1 import as_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = parser.parse_args().seeds
    team, tables = paper_team(), []
    for seed in range(seeds):
        found = run_experiment(team, "paper", "nuts", seed)
        tables.append(found.table)
        last = sum(name.startswith("bad") for name in found.fit.ranking.worst_first[: team.bad])
        checks = found.fit.posterior.diagnostics
        print(
            f"seed {seed}: accuracy {found.table['accuracy'].iloc[0]:.3f}, {last} of {team.bad} bad sources "
            f"last, R-hat {checks.r_hat:.3f}, {checks.divergences} divergences",
            flush=True,
        )
    by_method = pd.concat(tables).groupby("Method", sort=False)
    text = as_text(by_method.mean(), beside_paper=True)
    text.insert(1, "Over seeds", by_method["accuracy"].agg(lambda x: f"{x.min():.3f} to {x.max():.3f}"))
    print(f"\nMeans of {seeds} seeds: paper preset, NUTS, T = {team.temperature}, hard true labels.")
    print("Brackets hold the mean ends of the 90% credible interval.")
    print(text.to_string())


if __name__ == "__main__":
    main()
