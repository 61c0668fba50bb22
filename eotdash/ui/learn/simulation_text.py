"""The Simulation page's starting state, presets and equations."""

from typing import Any

from eotdash.settings import INDEPENDENT_LAM
from eotdash.ui.learn.lesson import Preset

DEFAULTS: dict[str, Any] = {
    "good": 8,
    "bad": 4,
    "guessing": 0,
    "copying": 0,
    "items": 1000,
    "classes": 2,
    "abstain": 0.0,
    "soft": False,
    "T": 0.25,
    "psi": 0.0,
    "lam": INDEPENDENT_LAM,
    "preset": "paper",
    "method": "quick",
    "seed": 0,
}

PRESETS = (
    Preset(
        "Table 1",
        {},
        "The paper's experiment. A bad source is wrong more often than right, which hurts majority vote "
        "but helps the model: once it knows who is bad, it reads their votes backwards. "
        "The paper used NUTS, which takes longer than the quick method.",
    ),
    Preset(
        "A bad majority",
        {"good": 4, "bad": 8},
        "The method fails. These votes fit just as well if the classes are swapped and the bad sources "
        "are the good ones. The model has to assume that most sources beat chance, so it is confidently "
        "wrong, with the ranking upside down. Only a few known labels can tell the two apart.",
    ),
    Preset(
        "Copies",
        {"good": 4, "bad": 0, "guessing": 1, "copying": 3, "T": 0.1},
        "The paper's model fails. It takes sources to be independent, so four that always agree must be "
        "right, though they share one guess. Switch the preset to Default, which gives copies one voice.",
    ),
    Preset(
        "A sparse crowd",
        {"good": 10, "bad": 0, "guessing": 10, "classes": 4, "abstain": 0.7, "T": 0.02, "preset": "default"},
        "Half the team guesses, and each item gets about six votes. The model finds the guessers with no "
        "gold, and stops listening to them. Lower the number of items and watch the intervals widen.",
    ),
)

EQUATIONS = r"""
Each item gets a true label $y$. Each source draws $\nu$ from the normalised Eq. 2, as on the Density
page, and votes from it:

$$
\nu \sim p(\nu \mid y, C) \propto e^{-\max(0,\ \langle P^\lambda, C\rangle - \psi H(C)) / T},
\qquad \tilde y \sim \text{Categorical}(\nu)
$$

With two classes the costs are $C = \begin{pmatrix}\alpha & 1-\alpha\\ 1-\alpha & \alpha\end{pmatrix}$.
A **good** source has $\alpha$ from 0 to 0.2, a **bad** one from 0.8 to 1, and a **guessing** one 0.5.
With more classes, a bad source takes each class for the next. A **copying** source repeats the first
bad source, or else the first guessing one, or else the first good one.

**Health** (Eq. 3) ranks them:

$$
\frac{1}{d}\sum_c \Big(\frac{1}{d-1}\sum_{c' \ne c} C_{cc'} - C_{cc}\Big)
$$

The **Brier score** is on the paper's scale, $\tfrac12\sum_c (p_c - \text{gold}_c)^2$. Lower is better.
The paper states neither $T$ nor $\lambda$ for its table: ours are our choice.
"""
