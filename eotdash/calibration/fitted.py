"""A finished fit, with all that is worked out from it before any known label."""

from dataclasses import dataclass, field, replace

from eotdash.calibration.consensus import Consensus
from eotdash.calibration.layer import Layer
from eotdash.calibration.prior import LearnedPrior, shipped_prior
from eotdash.tally.sources.kinds import kinds_of
from eotdash.votes import Roster


@dataclass(frozen=True, eq=False)
class Fitted:
    consensus: Consensus
    prior: LearnedPrior = field(default_factory=shipped_prior)
    _latest: dict[Roster, Layer] = field(default_factory=dict, init=False, repr=False)

    def layer(self, roster: Roster) -> Layer:
        """The calibration for what is now said of the sources. An answer on Check finds it made already."""
        if (layer := self._latest.get(roster)) is None:
            kinds = kinds_of(roster, self.consensus.profiles)
            layer = Layer(self._without_the_reference(roster), kinds, self.prior)
            self._latest.clear()
            self._latest[roster] = layer
        return layer

    def _without_the_reference(self, roster: Roster) -> Consensus:
        """The calibration predicts the reference's votes, and so must not see them."""
        if not roster.in_reference.any():
            return self.consensus
        profiles = self.consensus.profiles
        others = profiles.votes.select(~roster.in_reference[profiles.votes.source])
        return Consensus(self.consensus.posterior, replace(profiles, votes=others))
