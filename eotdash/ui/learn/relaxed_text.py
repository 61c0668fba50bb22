"""The Relaxed supervision page's presets and equations."""

from eotdash.ui.learn.lesson import Demo

TABS = POSTER, AUDIT = ("The poster's tasks", "Audit totals")

QUESTION = (
    "How can a model learn from totals alone? It guesses, and keeps the guesses that come close. "
    "β says how close: FIXED holds it still, and ADAPT raises it as far as a budget of τ draws allows."
)

TASK_STORIES = {
    "translation": "Each word stands for a secret symbol. Only the **count of each symbol** is shown.",
    "parsing": "Each word stands for a secret set. Only the **objects in all the sets** are shown.",
}

PRESETS = (
    Demo(
        "Too loose, too strict",
        {"fixed": "0.1,2"},
        "At β = 0.1 nearly any guess is accepted, so it teaches little. At β = 2 almost none is, and "
        "millions of draws teach nothing. ADAPT starts loose and tightens as its guesses improve.",
    ),
    Demo(
        "A well-tuned β",
        {"fixed": "0.5"},
        "A well-chosen FIXED is as accurate as ADAPT, and cheaper over the run. What ADAPT gains is that "
        "β needs no tuning. That is less than the orders of magnitude on the poster.",
    ),
    Demo(
        "No noise",
        {"task": "parsing"},
        "Parsing has no noise, so once the key is found nearly every guess passes every check. ADAPT "
        "then raises β until the supervision is all but exact.",
    ),
    Demo(
        "A varying mix",
        {"tab": AUDIT, "mix": "varying", "batches": "50"},
        "ADAPT assumes that a vote means the same in every batch, which is false when the class mix "
        "changes. Least squares gains from that variety, and wins.",
    ),
    Demo(
        "Identical totals",
        {"tab": AUDIT, "mix": "identical"},
        "If every batch has the same totals, they don't say which votes go with which class. Both "
        "methods do worse than believing the votes.",
    ),
)

EQUATIONS = r"""
From Steinhardt and Liang, *Learning with Relaxed Supervision* (NIPS 2015). An input $x$ gives a hidden
$z$, and only $y = f(z)$ is seen. The test $f(z) = y$ splits into $k$ checks. A guess $z$ that fails $m$
of them is accepted with probability $e^{-\beta m}$, so $\beta$ plays the part of $1/T$ in Eq. 2.

$$
a = \mathbb E_{z \sim P}\big[e^{-\beta m}\big], \qquad
A(\beta) = k \log\big(1 + (|Y| - 1)\,e^{-\beta}\big)
$$

$A(\beta)$ bounds the log normaliser, and $1/a$ is the expected number of draws. Learning is

$$
\min_{P,\,\beta}\ \text{mean}(-\log a) + A(\beta) \quad\text{subject to}\quad \text{mean}(1/a) \le \tau
$$

Each round samples $z$ by rejection and recounts $P$. **FIXED** keeps $\beta$. **ADAPT** takes the smaller
of the EM optimum and what the budget allows, given the mean draws $D$ and mean failures $\bar m$:

$$
\beta \leftarrow \min\Big(\log\frac{(|Y| - 1)(k - \bar m)}{\bar m},\;
\beta + \frac{\log(\tau / D)}{\max(\bar m, 1)}\Big)
$$

and never less than $\log(\tau)/k$. The poster gives no update,
so this one is ours, with one $\beta$ for all checks.
"""
