"""The values that readers make and everything else reads: `Votes`, and the four parts that it points into."""

from eotdash.votes.codes import UNKNOWN, encode
from eotdash.votes.items import Items
from eotdash.votes.known import Known, Origin
from eotdash.votes.question import Question
from eotdash.votes.roster import Roster, Source, SourceKind
from eotdash.votes.votes import Votes

__all__ = [
    "UNKNOWN",
    "Items",
    "Known",
    "Origin",
    "Question",
    "Roster",
    "Source",
    "SourceKind",
    "Votes",
    "encode",
]
