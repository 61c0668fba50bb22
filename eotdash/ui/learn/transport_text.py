"""The Transport page's presets and equations."""

from eotdash.ui.learn.lesson import Demo

TABS = COUPLING, STEPS, SWEEP, UNDERFLOW, SMOOTH = ("Coupling", "Sinkhorn", "Sweep", "Underflow", "Smooth")
QUESTION = "What is the cheapest way to turn one distribution, y, into another, ν?"

PRESETS = (
    Demo(
        "Cheapest plan",
        {"lam": "0.01"},
        "With almost no reward for entropy, mass takes only the cheapest routes: five of the nine carry "
        "it all. B's own mass moves on to C to make room, since two short moves cost less than a long one.",
    ),
    Demo(
        "Ignore the costs",
        {"tab": SWEEP, "lam": "10"},
        "A λ far above the costs drowns them out. Every row splits its mass in the proportions of ν, "
        "so each cell is close to its row's sum times its column's: y and ν are independent.",
    ),
    Demo(
        "Tied costs",
        {"tab": SWEEP, "lam": "0.01", "AC": "0.6"},
        "From A to C now costs the same as two short moves, so many plans are cheapest. Entropy breaks "
        "the tie: as λ falls, Sinkhorn tends to the most spread out of them, which uses six routes.",
    ),
    Demo(
        "See the blur",
        {"tab": SMOOTH, "lam": "0.01"},
        "The cheapest plan sends each place to one other place, along the red line. Entropy spreads that "
        "line over a width of about √λ. Lower λ and watch it sharpen.",
    ),
    Demo(
        "Slow Sinkhorn",
        {"tab": STEPS, "lam": "0.07"},
        "Press Play. Fitting the rows spoils the columns, and the other way round. With a small λ the dear "
        "routes start with almost nothing, so the error falls slowly until rescaling has grown them.",
    ),
    Demo(
        "Break it",
        {"tab": UNDERFLOW, "lam": "0.0005"},
        "Some mass has to go from A to C, but exp(−1 / 0.0005) is rounded to exactly 0, and no scaling can "
        "bring it back. The log domain keeps the exponent −2000 itself, and finds the plan.",
    ),
)

EQUATIONS = r"""
A **coupling** $P$ says how much mass goes from each class of $y$ to each class of $\nu$.
The paper's Eq. 1 picks the one that is cheap and also spread out:

$$
P^\lambda = \arg\min_{P\mathbf 1 = y,\; P^\top \mathbf 1 = \nu} \langle P, C\rangle - \lambda H(P),
\qquad H(P) = -\sum_{ij} P_{ij}(\log P_{ij} - 1)
$$

The answer is the kernel $K = e^{-C/\lambda}$ with its rows and columns rescaled,
$P_{ij} = u_i K_{ij} v_j$. **Sinkhorn** finds the scales in turn:

$$
u \leftarrow y / (Kv), \qquad v \leftarrow \nu / (K^\top u)
$$

The **log domain** keeps $f = \lambda\log u$ and $g = \lambda\log v$ instead:

$$
f_i \leftarrow \lambda\log y_i - \lambda\,\mathrm{logsumexp}_j\,\frac{g_j - C_{ij}}{\lambda}
$$

and likewise for $g$. As $\lambda \to 0$ this is a linear program. As $\lambda \to \infty$, $P = y\nu^\top$.
"""
