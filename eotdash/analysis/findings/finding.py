"""What a finding is: its kind, and the values that bear it out."""

from dataclasses import dataclass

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
    """Whether it says that the votes are wrong, which known labels can refute."""


@dataclass(frozen=True)
class Finding:
    source: str
    kind: Kind
    headline: Message
    evidence: Message

    @property
    def is_fault(self) -> bool:
        return self.kind.gravity > 0
