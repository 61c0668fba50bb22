"""The Simulation page's presets and equations."""

from eotdash.ui.learn.lesson import Demo

QUESTION = (
    "Does the method work where the truth is known? Make up a team, and fit its votes without the truth."
)

PRESETS = (
    Demo(
        "Table 1",
        {"preset": "Paper"},
        "The paper's experiment. A bad source is wrong more often than right, which hurts majority vote "
        "but helps the model: once it knows who is bad, it reads their votes backwards.",
    ),
    Demo(
        "A bad majority",
        {"good": "4", "bad": "8"},
        "These votes fit just as well if the classes are swapped and the bad sources are the good ones. "
        "The model assumes that most sources beat chance, so its ranking is upside down. "
        "Only known labels can tell.",
    ),
    Demo(
        "Copies",
        {"good": "4", "bad": "0", "guessing": "1", "copying": "3", "T": "0.1"},
        "The paper's model takes sources to be independent, so four that always agree must be "
        "right, though they share one guess. Switch to Default, which gives copies one voice, and Run.",
    ),
    Demo(
        "A sparse crowd",
        {
            "good": "10",
            "bad": "0",
            "guessing": "10",
            "classes": "4",
            "abstain": "0.7",
            "T": "0.02",
            "preset": "Default",
        },
        "Half the team guesses, and each item gets about six votes. The model finds the guessers with no "
        "known label, and stops listening to them. Lower the number of items and watch the intervals widen.",
    ),
)

EQUATIONS = r"""
Each source draws $\nu$ from Eq. 2, as on the Density page, and votes from it.

With two classes the costs are $C = \begin{pmatrix}\alpha & 1-\alpha\\ 1-\alpha & \alpha\end{pmatrix}$.
A **good** source has $\alpha$ from 0 to 0.2, a **bad** one from 0.8 to 1, and a **guessing** one 0.5.
With more classes, a bad source takes each class for the next. A **copying** source repeats the first
bad source, or else the first guessing one, or else the first good one.

**Health** is 0 for a source that guesses, 1 for a perfect one, and negative for a contrary one.

**EOT** labels an item by the posterior mean of $y$. Single draws of $y$ score lower, and give the 90%
credible interval. **Majority vote** breaks a tie by a coin, and prunes the two lowest ranked.
The **Brier score** is on the paper's scale, $\tfrac12\sum_c (p_c - \text{true}_c)^2$. Lower is better.
The paper used NUTS, and does not state its $T$.
"""
