"""What each source confuses with what."""

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import Answers
from eotdash.arrays import Floats, Rows
from eotdash.costs import costs_for
from eotdash.posterior import Fit
from eotdash.tally.overlap import overlap
from eotdash.votes import UNKNOWN


def vote_columns(fit: Fit) -> tuple[str, ...]:
    """The classes, and a name that no class has for the paper's abstain column, if the fit has one."""
    classes = fit.posterior.classes
    if fit.posterior.cost.shape[-1] == len(classes):
        return classes
    name = "(no vote)"
    while name in classes:
        name = f"({name})"
    return (*classes, name)


def cost_table(fit: Fit) -> pd.DataFrame:
    """`source`, `true`, `voted`, and `cost` with its interval."""
    names = [fit.posterior.sources, fit.posterior.classes, vote_columns(fit)]
    cells = pd.MultiIndex.from_product(names, names=["source", "true", "voted"]).to_frame(index=False)
    known = overlap(fit.votes).assessable[:, None, None]
    return cells.assign(**_columns("cost", np.where(known, costs(fit), np.nan)))


def costs(fit: Fit) -> Floats:
    """(3, L, d, K) The fit reads a one-sided source only by when it speaks, and leaves its other costs at
    the prior. Those shown are of the votes that it casts: its class is the cheaper, the more it is given.
    """
    posterior, cost = fit.posterior, fit.posterior.cost.copy()
    sided = np.flatnonzero(posterior.side != UNKNOWN)
    cast = posterior.response[:, sided] * posterior.soft_labels.sum(axis=0)[:, None] + 0.5
    ends = costs_for(cast / cast.sum(axis=-1, keepdims=True), posterior.temperature)
    cost[:, sided] = ends[0], ends.min(axis=0), ends.max(axis=0)
    return cost


def source_cells(fit: Fit, source: str) -> pd.DataFrame:
    """One source's costs, with `share`: how often it votes `voted` when the truth is `true`.

    `row` and `column` are the codes of those two.
    """
    posterior, code, columns = fit.posterior, fit.posterior.sources.index(source), vote_columns(fit)
    row, column = np.divmod(np.arange(len(posterior.classes) * len(columns)), len(columns))
    names = pd.Index(columns, dtype="str")
    return pd.DataFrame(
        {"true": names[row], "voted": names[column], "row": row, "column": column}
        | _columns("cost", costs(fit)[:, code])
        | _columns("share", posterior.response[:, code])
    )


def _columns(name: str, estimate: Floats) -> dict[str, Floats]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate.reshape(3, -1), strict=True))


def main_confusion(fit: Fit, answers: Answers, source: str) -> tuple[int, int] | None:
    """The codes (true, voted) of the mistake that the source makes on the most items, if it makes any."""
    votes, code = fit.votes, fit.votes.sources.index(source)
    own = votes.source == code
    tally = np.zeros((len(votes.classes),) * 2)
    np.add.at(tally.T, votes.label[own], votes.weight[own, None] * answers.shares[votes.item[own]])
    np.fill_diagonal(tally, 0)
    if not tally.any():
        return None
    # Between equally common mistakes the larger share decides, not the order of the classes.
    shares = fit.posterior.response[0, code, :, : len(tally)]
    true, voted = np.unravel_index(np.where(tally == tally.max(), shares, -1).argmax(), tally.shape)
    return int(true), int(voted)


def cell_items(answers: Answers, source: str, true: int, voted: int) -> Rows:
    """The items labelled `true`, or tied with it, on which the source voted `voted`. Surest first."""
    votes = answers.votes
    own = votes.source == votes.sources.index(source)
    in_cell = np.zeros(len(votes.items), bool)
    if voted < len(votes.classes):
        in_cell[votes.item[own & (votes.label == voted)]] = True
    else:
        in_cell[votes.item] = True
        in_cell[votes.item[own]] = False
    items = np.flatnonzero(in_cell & (answers.shares[:, true] > 0))
    return items[np.argsort(-answers.soft[items, true], kind="stable")]
