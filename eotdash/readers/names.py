"""What people call their columns, likeliest first, and what they type for "no vote"."""

import re
from collections.abc import Iterable, Sequence

import regex

from eotdash.errors import InputError
from eotdash.wording import listed


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _with_ids(text: str) -> tuple[str, ...]:
    return tuple(word + end for word in _words(text) for end in ("", "id", "name", "email"))


ITEM = _words(
    "item itemid task taskid id uid uuid exampleid sampleid instanceid unitid questionid docid documentid "
    "recordid imageid example sample instance unit subject patient key filename file idx index no nr"
)
SOURCE = _with_ids(
    "annotator worker labeler labeller rater coder performer contributor judge grader source "
    "lf labelingfunction reviewer user participant rule model"
)
SURE_LABEL = _words("label vote")
LABEL = SURE_LABEL + _words(
    "labels answer annotation rating response class choice judgment judgement category tag decision "
    "verdict sentiment grade code score value output prediction"
)
GOLD = _words(
    "gold goldlabel golden goldanswer goldstandard groundtruth groundtruthlabel gt truth truelabel trueclass "
    "ytrue correctlabel correctanswer expected expectedlabel"
)
TEXT = _words("text message sentence content body tweet review document utterance prompt question title")
IMAGE = _words("image imageurl img imgurl imagelink photo picture")
LINK = _words("link url tasklink taskurl")
TIME = _words(
    "time timestamp updatedat submittedat submittime labeledat labelledat annotatedat createdat datetime date"
)
BATCH = _words("batch batchid round")
RECORD = _words("annotationid assignmentid voteid responseid judgmentid")
STATUS = _words("status assignmentstatus")
NEVER_VOTES = _words(
    "note notes comment comments remark remarks reason confidence duration seconds leadtime split fold "
    "majority majorityvote consensus consensuslabel final finallabel agreement suggestion difficulty weight "
    "count total"
)

_BETWEEN_WORDS = regex.compile(r"[\W_]+")  # To `re`, the vowel signs of Hindi or Thai are no letters.
_ABOUT_A_VOTE = re.compile(
    r"[\W_](conf|confidence|prob|probability|reason|reasoning|rationale|explanation|notes?|comments?)$", re.I
)

ABSTENTIONS = frozenset(
    {
        *_words("- -- – — . ? ?? ??? n/a n.a nan <na> null skip skipped abstain abstained"),
        *_words("#n/a #ref! #value! #name? #div/0! #null! #num!"),
        "no vote",
    }
)
# These mean "missing" to R and Python, and are also real classes: no finding, North America.
MAYBE_ABSTENTIONS = frozenset({"na", "none"})
NOT_COUNTED = frozenset(_words("rejected cancelled canceled ignored discarded draft skipped expired"))


def key(name: str) -> str:
    """The same for "Worker ID", "worker_id" and "WorkerId"."""
    return _BETWEEN_WORDS.sub("", name.casefold())


def find_all(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    return sorted((c for c in columns if key(c) in names), key=lambda column: names.index(key(column)))


def find(columns: Iterable[str], names: Sequence[str]) -> str | None:
    return next(iter(find_all(columns, names)), None)


def is_unnamed(column: str) -> bool:
    return column.startswith("Unnamed: ")


def chosen(columns: Iterable[str], choice: str | None, guess: str | None = None) -> str | None:
    """The column that the user chose, in any letter case; None if they chose none; else the guess."""
    if not choice:
        return guess if choice is None else None
    columns = list(columns)
    match = choice if choice in columns else find(columns, [key(choice)])
    if match is None:
        raise InputError(f"There is no column called {choice!r}. The columns are {listed(columns, 12)}.")
    return match


def made_distinct(names: Sequence[str]) -> list[str]:
    """A second "Ann" becomes "Ann (2)"."""
    taken, last, distinct = set(names), dict.fromkeys(names, 0), []
    for name in names:
        last[name] += 1
        while last[name] > 1 and f"{name} ({last[name]})" in taken:
            last[name] += 1
        distinct.append(name if last[name] == 1 else f"{name} ({last[name]})")
    return distinct


def with_prefix(columns: Iterable[str], prefix: str) -> dict[str, str]:
    """The columns that start so, in any letter case, and the rest of each one's name."""
    return {column: column[len(prefix) :] for column in columns if column.lower().startswith(prefix)}


def reason_not_counted(status: str) -> str:
    return status.lower() if status.lower() in NOT_COUNTED else ""


def never_votes(columns: Iterable[str]) -> set[str]:
    """Notes and the like, and "gpt_reason" beside "gpt". A rule called "short_comment" is not among them."""
    keys = {column: key(column) for column in columns}
    present = set(keys.values())
    found = {column for column in keys if keys[column] in NEVER_VOTES}
    for column in keys:
        if about := _ABOUT_A_VOTE.search(column):
            subject = key(column[: about.start()])
            found |= {column} if any(subject + end in present for end in ("", *LABEL)) else set()
    return found
