"""What a finding is, and the next step for each kind."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """The values are the words in `flags`. The gravest comes first."""

    CONSTANT = "near-constant"
    GUESSES = "guesses"
    CONFLICTS = "conflicts"
    SWAPS = "swaps"
    COPIES = "copies"
    MERGES = "merges"
    OVERUSES = "over-uses"
    WORSE = "got worse"
    FEW_VOTES = "too few votes"
    UNSETTLED = "others unsure"
    ALONE = "can't be assessed"


NEXT_STEPS = {
    Kind.CONSTANT: "Look for a preselected answer or a rule that is too broad. "
    "See on Pruning what dropping the source would do.",
    Kind.GUESSES: "Check that the task was understood. See on Pruning what dropping the source would do.",
    Kind.CONFLICTS: "Read some of the items in conflict, then rewrite or drop whichever rule is wrong.",
    Kind.SWAPS: "Check the keys, the order of the buttons and the export's class names. "
    "A swap often comes from one setting.",
    Kind.COPIES: "See whether they share a tool or a file. Keep one, or have them vote apart.",
    Kind.MERGES: "Go through examples of the two classes side by side.",
    Kind.OVERUSES: "Go through when that class does not apply, and what to do when unsure.",
    Kind.WORSE: "Ask what changed around then: the workload, the tool or the instructions.",
    Kind.FEW_VOTES: "Give the source more items that at least two others also vote on.",
    Kind.UNSETTLED: "Have more sources vote on its items.",
    Kind.ALONE: "Have a third source vote on 30 or more of the same items, or give known labels for as many.",
}


@dataclass(frozen=True)
class Finding:
    """The sentences are plain text that holds the user's own names."""

    source: str
    kind: Kind
    sentence: str
    evidence: str
    classes: tuple[str, ...] = ()

    @property
    def next_step(self) -> str:
        return NEXT_STEPS[self.kind]

    @property
    def is_fault(self) -> bool:
        return self.kind not in (Kind.FEW_VOTES, Kind.UNSETTLED, Kind.ALONE)
