"""The terms of the pooled prior: their spreads, and their places in the flat latent vector."""

import math
from typing import NamedTuple

import numpy as np

from eotdash.arrays import Floats, Mask
from eotdash.costs import Cells, row_sums

SPREADS = {
    "level": 1.0,
    "mutual": 0.9,  # Two classes that the whole team confuses both ways.
    "directed": 0.3,  # One way only. Much wider, and the pattern starts to redefine the classes.
    "skill": 1.0,
    "taste": 0.6,
    "quirk": 0.3,
    "leniency": 0.6,  # On a scale: a taste for high grades,
    "spread": 0.6,  # and one for the ends.
    "eagerness": 1.0,  # The log odds that a one-sided source votes, around its coverage.
    "balance": 0.1,  # Around majority vote's. Where sources share mistakes, a looser one runs away.
    "ambiguity": 1.0,
    "pair": 1.0,
}


class Terms(NamedTuple):
    sources: int
    classes: int
    pairs: int

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """In the vector's order."""
        sources, classes, pairs = self
        return {
            "level": (),
            "mutual": (classes, classes),
            "directed": (classes, classes),
            "skill": (sources,),
            "taste": (sources, classes),
            "quirk": (sources, classes, classes),
            "leniency": (sources,),
            "spread": (sources,),
            "eagerness": (sources,),
            "balance": (classes,),
            "ambiguity": (),
            "pair": (pairs,),
        }

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes.values()))

    def views(self, latent: Cells) -> dict[str, Cells]:
        """Each term's part of any number of vectors."""
        parts, start = {}, 0
        for name, shape in self.shapes.items():
            end = start + math.prod(shape)
            parts[name] = latent[..., start:end].reshape((*latent.shape[:-1], *shape))
            start = end
        return parts

    def values(self, latent: Cells) -> dict[str, Cells]:
        return {name: part * SPREADS[name] for name, part in self.views(latent).items()}

    def precision(self, counts: Floats, items: float, one_sided: Mask, curves: Floats) -> Floats:
        """About that of each variable after the fit, from rough (L, d, d) counts of votes by true class."""
        classes, seen = self.classes, counts.sum(axis=-1, keepdims=True)
        odds = (counts + np.eye(classes) + 1 / classes) / (seen + 2)
        cell = seen * odds * (1 - odds)
        information = {
            "level": np.einsum("lcc->", cell),
            "mutual": cell.sum(axis=0),
            "directed": cell.sum(axis=0),
            "skill": np.einsum("lcc->l", cell),
            "taste": cell.sum(axis=1),
            "quirk": cell,
            "leniency": cell.sum(axis=1) @ curves[0] ** 2,
            "spread": cell.sum(axis=1) @ curves[1] ** 2,
            "eagerness": seen.sum(axis=(1, 2)) * one_sided,
            "balance": np.full(classes, items / classes),
            "ambiguity": np.array(items / 100),
            "pair": np.full(self.pairs, items / 500),
        }
        return np.concatenate([(1 + SPREADS[name] ** 2 * information[name]).ravel() for name in self.shapes])

    def moves(self, noise: Floats, odds: Floats, seen: Floats, diagonal: Floats) -> Floats:
        """Draws less the mode, at which the vote odds are `odds`.

        The votes pin down only the sum of a cell's terms. So its quirk makes up for the others' moves.
        """
        quirk = SPREADS["quirk"] ** 2
        pinned = seen * odds * quirk / (1 + seen * odds * quirk)
        room = pinned / quirk * (1 - odds)
        precision = diagonal.astype(np.float32)
        parts = self.views(precision)
        parts["skill"][:] = 1 + SPREADS["skill"] ** 2 * np.einsum("lcc->l", room)
        parts["taste"][:] = 1 + SPREADS["taste"] ** 2 * room.sum(axis=1)
        parts["quirk"][:] = 1 / (1 - pinned)
        move = noise / np.sqrt(precision)
        named, right = self.values(move), np.eye(self.classes, dtype=np.float32)
        shift = named["skill"][..., None, None] * right + named["taste"][..., None, :]
        shift -= row_sums(odds * shift)
        self.views(move)["quirk"] -= pinned * shift / SPREADS["quirk"]
        return move
