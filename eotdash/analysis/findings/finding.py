"""What a finding is: its kind, the values that bear it out, and its items."""

from dataclasses import dataclass, field

import numpy as np

from eotdash.arrays import Rows
from eotdash.message import Message


@dataclass(frozen=True)
class Kind:
    flag: str
    """The word in `sources.csv`."""
    gravity: int
    """The gravest is listed first. At 0 it is no fault, and says only why a source was not judged."""
    next_step: str
    remark: str = ""
    """What to ask the person in a meeting: a template that takes the values of the headline."""
    blames: bool = True
    """Whether it says that the votes are wrong. That is never said of a tie-breaker."""


@dataclass(frozen=True)
class Finding:
    source: str
    kind: Kind
    headline: Message
    evidence: Message
    items: Rows = field(default_factory=lambda: np.zeros(0, int), compare=False)
    """The items that show it."""

    @property
    def is_fault(self) -> bool:
        return self.kind.gravity > 0


@dataclass(frozen=True)
class TeamFinding:
    """Something that the whole team gets wrong, which is a fault of the guidelines and of no one source."""

    headline: Message
    evidence: Message
    next_step: str
    remark: Message
    """What to say in anyone's meeting."""
    items: Rows = field(compare=False)
