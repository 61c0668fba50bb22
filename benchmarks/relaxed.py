"""What ADAPT gains over FIXED, and over least squares on audit totals: `python -m benchmarks.relaxed`."""

import argparse

import pandas as pd

from eotdash.learn.relaxed.audit import audit, mean_errors
from eotdash.learn.relaxed.compare import FIXED_BETAS, make_task, run_methods, summary
from eotdash.learn.relaxed.learn import BUDGET
from eotdash.learn.relaxed.tasks import TASKS


def task_table(name: str, seeds: int) -> pd.DataFrame:
    runs = pd.concat(
        summary(pd.DataFrame(run_methods(make_task(name, seed), FIXED_BETAS, BUDGET, seed)))
        for seed in range(seeds)
    ).groupby("method", sort=False)
    return pd.DataFrame(
        {
            "accuracy": runs["accuracy"].mean().round(2),
            "thousand draws": (runs["spent"].mean() / 1000).round(),
            "seeds that found the key": runs["spent_to_key"].count(),
            "thousand draws to find it": (runs["spent_to_key"].mean() / 1000).round(),
            "dearest round": runs["peak_draws"].max().round(),
        }
    )


def audit_table(seeds: int) -> pd.DataFrame:
    errors = {
        (mix, batches): pd.DataFrame(mean_errors(audit(batches, mix, seed)) for seed in range(seeds)).mean()
        for mix in ("steady", "varying")
        for batches in (20, 100)
    }
    return pd.DataFrame(errors).round(3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = parser.parse_args().seeds
    for name in TASKS:
        print(f"{name}, τ = {BUDGET}, {seeds} seeds\n{task_table(name, seeds).to_string()}\n", flush=True)
    print(f"audit totals, mean absolute error per cell, {seeds} seeds\n{audit_table(seeds).to_string()}")


if __name__ == "__main__":
    main()
