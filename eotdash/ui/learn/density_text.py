"""The Density page's presets and equations."""

from eotdash.ui.learn.lesson import Demo

TABS = FIGURE_2, TO_A_VOTE, COSTS, NORMALISER = ("Figure 2", "From y to a vote", "Costs", "The normaliser")
QUESTION = (
    "Each point of a triangle is a ν: a source's chances of each vote. In the paper a right vote costs 0.1, "
    "and any other 0.45. A cheap ν is likely, and is drawn high and yellow. Drag the surface to turn it."
)
COSTS_QUESTION = "How do costs become votes? Choosing a fitted source also sets its fit's T, ψ and λ."
NORMALISER_QUESTION = (
    "The paper writes Eq. 2 with ∝. The constant that it leaves out depends on the costs. "
    "Can it be ignored when the costs are what is being inferred?"
)

PRESETS = (
    Demo(
        "Cool it down",
        {"T": "0.01"},
        "At a low T every extra bit of cost is punished, so ν crowds into the cheapest corner and the "
        "source is nearly always right. Raise T to 1, and it is little better than a guess.",
    ),
    Demo(
        "Flat region",
        {"psi": "0.3"},
        "ψ forgives any cost up to ψ·H(C), so every ν on the plateau is equally likely. "
        "Lower T to 0.01, and the source is still right only about two times in three.",
    ),
    Demo(
        "Ambiguous item",
        {"tab": TO_A_VOTE, "T": "0.01", "y": "0.7", "lam": "0.01"},
        "With a small λ the cheapest ν is y itself, so the votes split about as the item does. Raise λ "
        "to 10: the coupling ignores the costs, and the source votes for the likelier class far more often.",
    ),
    Demo(
        "Drop the normaliser",
        {"tab": NORMALISER, "health": "0.05"},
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
"""
