"""The Density page's starting state, presets and equations."""

from typing import Any

from eotdash.learn.pictures import FIGURE_2_COST
from eotdash.ui.learn.lesson import Preset

TABS = FIGURE_2, TO_A_VOTE, NORMALISER = ("Figure 2", "From y to a vote", "The normaliser")
VIEWS = TERNARY, SURFACES = ("Ternary", "3-D")

DEFAULTS: dict[str, Any] = {
    "tab": FIGURE_2,
    "view": TERNARY,
    "figure_lam": 0.1,
    "T": 0.1,
    "psi": 0.0,
    "lam": 0.1,
    "y": 0.8,
    "nu": (0.6, 0.85),
    "source": None,
    "fitted_knobs": True,
    "health": 0.2,
    "health_T": 0.1,
    **{f"C{row}{column}": float(FIGURE_2_COST[row, column]) for row in range(2) for column in range(3)},
}

PRESETS = (
    Preset(
        "Cool it down",
        {"tab": TO_A_VOTE, "T": 0.01, "y": 1.0},
        "At a low T every extra bit of cost is punished, so ν crowds into the cheapest corner and the "
        "source is nearly always right. Raise T, and the same costs give little better than a guess.",
    ),
    Preset(
        "Flat region",
        {"tab": TO_A_VOTE, "T": 0.01, "y": 1.0, "psi": 0.3},
        "ψ forgives any cost up to ψ·H(C). Every ν inside the black line is equally likely, so even at "
        "this low T the source is right only about two times in three. Slide ψ to 0.5, and it guesses.",
    ),
    Preset(
        "Ambiguous item",
        {"tab": TO_A_VOTE, "T": 0.01, "y": 0.7, "lam": 0.01},
        "With a small λ the cheapest ν is y itself, so the votes split about as the item does. Raise λ "
        "to 10: the coupling ignores the costs, and the source votes for the likelier class far more often.",
    ),
    Preset(
        "Drop the normaliser",
        {"tab": NORMALISER, "health": 0.05},
        "This source is barely better than a coin. Without the normaliser it is still judged perfect, "
        "because a cost of 0 makes exp(−energy) larger whatever the votes say.",
    ),
)

EQUATIONS = r"""
A source with costs $C$ sees an item with the soft label $y$. It draws vote probabilities $\nu$,
favouring those that are cheap to reach from $y$ (the paper's Eq. 2):

$$
p(\nu \mid y, C) = \frac{e^{-E(\nu)}}{Z(y, C)}, \qquad
E(\nu) = \frac{\max\big(0,\ \langle P^\lambda(y, \nu), C\rangle - \psi H(C)\big)}{T}
$$

$P^\lambda$ is the coupling of the Transport page. $H(C)$ is the mean entropy of the rows of $C$, in nats.
The paper leaves out the **normaliser** $Z(y, C) = \int e^{-E(\nu)}\,d\nu$.

The vote is then drawn from $\nu$, so its probability is the density's centre of mass:

$$
P(\text{vote } k \mid y, C) = \int \nu_k\, p(\nu \mid y, C)\, d\nu
$$

**Health** (Eq. 3) is the mean cost of a wrong vote less the mean cost of a right one.
"""
