"""The answers to the exercises, and the example, in docs/teaching.md."""

import re
from pathlib import Path

import numpy as np
from scipy.optimize import bisect

from eotdash.learn import pictures, solvers
from eotdash.learn.charts.transport import NAMES
from eotdash.learn.relaxed.compare import make_task
from eotdash.learn.relaxed.learn import safe_beta
from eotdash.transport.density import Knobs
from eotdash.ui.learn.transport_text import DEFAULTS

PAGE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")


def test_the_answers_are_the_code_s():
    def row(prefix):
        return [DEFAULTS[prefix + name] for name in NAMES]

    def psi_where(flat):
        def is_flat(psi):
            return (
                flat(pictures.surface(pictures.Slice(pictures.FIGURE_2_COST, 1.0, Knobs(0.1, psi, 0.1))))
                - 0.5
            )

        return bisect(is_flat, 0.0, 1.0, xtol=1e-4)

    problem = solvers.Problem(
        np.array(row("y")), np.array(row("nu")), np.array([row(name) for name in NAMES])
    )
    first, last = psi_where(lambda seen: seen.flat_share > 0), psi_where(lambda seen: seen.flat_share == 1)
    assert re.findall(r"^\| \d \| (.*?) \|", PAGE, re.M) == [
        f"{solvers.exact(problem).cost:.3f} and {solvers.independent(problem).cost:.3f}",
        f"{solvers.steps(problem, DEFAULTS['lam'], 30)[1].plan[0, 0]:.2f}",
        f"{first:.2f} and {last:.2f}",
        f"{pictures.with_and_without_normaliser(0.8, 0.25).accuracy:.0%}",
        f"{safe_beta(make_task('translation', 0), 50):.3f}",
    ]


def test_the_example_runs(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    exec(example)
    assert "guessing" in capsys.readouterr().out
