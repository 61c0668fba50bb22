"""Priors as files: the one that is shipped, and one without each family, which the benchmarks score with."""

import hashlib
import json
from functools import cache
from pathlib import Path

import jax
import numpy as np

import eotdash.calibration
from benchmarks.prior.examples import Example, example_of
from benchmarks.prior.learning import learn
from benchmarks.prior.teams import teams, teams_for_totals, teams_with_more
from eotdash.calibration.facts import Facts
from eotdash.calibration.prior import LearnedPrior

SHIPPED = Path(eotdash.calibration.__file__).with_name("prior.json")
RESULTS = Path(__file__).parents[1] / "results"


@cache
def stages(datasets: Path) -> list[list[Example]]:
    rng, found = np.random.default_rng(0), []
    for stage in (teams, teams_with_more, teams_for_totals):
        found.append([example_of(team, rng) for team in stage(datasets)])
        jax.clear_caches()  # Each size of fit is a compiled program, and a process can map only so many.
    return found


def as_json(prior: LearnedPrior) -> str:
    """A row to a line."""

    def numbers(values):
        return json.dumps([round(float(value), 3) + 0.0 for value in values])

    def rows(table):
        return "{\n" + ",\n".join(f'    "{name}": {numbers(row)}' for name, row in table) + "\n  }"

    facts, slopes = rows(zip(Facts._fields, prior.facts.T, strict=True)), rows(prior.slopes.items())
    return f'{{\n  "facts": {facts},\n  "plain": {numbers(prior.plain)},\n  "slopes": {slopes}\n}}\n'


def prior_without(family: str, datasets: Path) -> LearnedPrior:
    """Learned afresh, as the shipped one is, from all the other families.

    It is kept until that one changes.
    """
    path = RESULTS / f"priors-{hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:8]}" / f"{family}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        others = [[each for each in stage if each.team.family != family] for stage in stages(datasets)]
        path.write_text(as_json(learn(others)))
    return LearnedPrior.from_json(path.read_text())
