"""What people call their columns and files, likeliest first, and what they type for "no vote"."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

import regex

from eotdash.errors import InputError
from eotdash.message import Message


def _list(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _with_ids(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word + end for word in words for end in ("", "id", "name", "email"))


FILE = "(file)"
"""The column that says which file or sheet a row is from, where several are read as one table."""
KEY = "(key)"
"""The column that holds the keys of a JSON object."""

SURE_ITEM = _list("item itemid task taskid")
OWN_ID = _list("itemid id uid uuid exampleid sampleid")
ITEM = (
    *SURE_ITEM,
    *_list("id uid uuid exampleid sampleid instanceid unitid questionid docid documentid recordid imageid"),
    *_list("example sample instance unit subject patient key filename file idx index no nr"),
)
PERSON = _list(
    "annotator worker labeler labeller rater coder performer contributor judge grader assessor observer "
    "evaluator tagger turker volunteer respondent"
)
SURE_SOURCE = _with_ids(PERSON)
VOTER = (*PERSON, *_list("source lf labelingfunction reviewer user participant rule model reader expert llm"))
SOURCE = (*_with_ids(VOTER[:-2]), *_list("completedby labeledby labelledby annotatedby ratedby codedby"))
SURE_LABEL = _list("label vote")
LABEL = SURE_LABEL + _list(
    "labels answer annotation rating response class choice judgment judgement category tag decision "
    "verdict sentiment grade code score value output prediction"
)
GOLD = _list(
    "gold goldlabel golden goldanswer goldstandard groundtruth groundtruthlabel gt truth truelabel trueclass "
    "ytrue correctlabel correctanswer expected expectedlabel answerkey"
)
TEXT = _list("text message sentence content body tweet review document utterance prompt question title")
IMAGE = _list("image imageurl img imgurl imagelink photo picture")
LINK = _list("link url tasklink taskurl")
TIME = _list(
    "time timestamp updatedat modifiedat submittedat submittime submissiontime completedat labeledat "
    "labelledat annotatedat createdat datetime date"
)
BATCH = _list("batch batchid round")
RECORD = _list("annotationid assignmentid voteid judgmentid")
STATUS = _list("status assignmentstatus")
CONFIDENCE = _list("confidence conf certainty confidencescore confidencelevel logprob")
PRICE = _list("price cost costusd priceusd usdcost totalcost pricepervote costpervote")
QUESTION = _list(
    "question criterion criteria aspect dimension attribute metric facet variable measure rubric"
)
ASIDE = _list(
    "note notes comment comments remark remarks reason reasoning rationale explanation justification "
    "confidence conf duration seconds leadtime split fold agreement suggestion difficulty weight count total"
)

# Words within a name.
SURE_GOLD_WORDS = _list("gold golden truth gt groundtruth")
GOLD_WORDS = SURE_GOLD_WORDS + _list("true correct expected actual solution solutions")
MAJORITY_WORDS = _list("majority plurality consensus final adjudicated adjudication resolved")
SETTLED_WORDS = MAJORITY_WORDS + _list("maj mv reconciled agreed aggregate aggregated agg combined merged")
DERIVED_WORDS = SETTLED_WORDS + _list("mean avg average median mode sum std hard soft agree unanimous")
PROPERTY_WORDS = _list("is has n num length level year group priority flag flagged page")
FILLER_WORDS = (*LABEL, *_list("votes answers ratings annotations scores ground standard of the by all y"))
RUN_WORDS = _list(
    "run trial rep repeat repetition replicate seed iteration attempt pass round session take wave phase "
    "occasion temperature temp version batch week day pilot before after pre post export"
)
PART_WORDS = _list("model system turn position rank segment paragraph doc target entity")
MODELS = _list("gpt chatgpt claude llama gemini gemma mistral mixtral qwen deepseek")
MODEL_WORDS = (*MODELS, "ann", "lab", "w")
QUALITY_WORDS = _list(
    "fluency adequacy accuracy relevance coherence consistency helpfulness correctness clarity quality "
    "safety toxicity sentiment topic tone urgency intent emotion stance"
)
ASPECT_WORDS = (*QUESTION, "q", *QUALITY_WORDS)

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+")
_BETWEEN_WORDS = regex.compile(r"[\W_]+")  # To `re`, the vowel signs of Hindi or Thai are no letters.
_ROUND = r"(?:r|rd|round|wave|batch|week|pass|phase)[\W_]?\d+|\d{4}-\d\d-\d\d"
_ROUND_MARK = regex.compile(rf"[\W_]+({_ROUND})\)?$|^({_ROUND})[\W_]+", regex.IGNORECASE)
_ABOUT_A_VOTE = _list(
    "conf confidence certainty prob probability reason reasons reasoning rationale explanation why feedback "
    "justification critique note notes comment comments time sec secs seconds latency correct raw"
)

ABSTENTIONS = frozenset(
    {
        *_list("- -- – — . ? ?? ??? n/a n.a nan <na> null skip skipped abstain abstained"),
        *_list("#n/a #ref! #value! #name? #div/0! #null! #num!"),
        "no vote",
    }
)
# These mean "missing" to R and Python, and are also real classes: no finding, North America.
MAYBE_ABSTENTIONS = frozenset({"na", "none"})
NO_CLASS = ABSTENTIONS | {"-1", "na"}
NO_VALUE = ABSTENTIONS | MAYBE_ABSTENTIONS | {""}
SEVERAL_CHOICES = "(several classes)"
"""Stands for an answer that ticks more than one class where the others tick one, which is no vote."""
NO_LABEL = NO_VALUE | {
    *_list("-1 unsure uncertain unclear unknown undecided idk dk dunno tbd todo"),
    *("not sure", "don't know", "dont know", "do not know", "i don't know", "no idea", "can't tell"),
    *("cannot tell", "can't say", "no label", SEVERAL_CHOICES),
}
"""What someone who fills in a sheet writes for no label, unless the votes have a class of that name."""
NOT_COUNTED = frozenset(_list("rejected cancelled canceled ignored discarded draft skipped expired tainted"))
NOT_SOURCES = ("gold", "derived")
"""Why the rows of a "source" such as `majority` are left out. Like a status, they can be kept."""


@lru_cache(4096)
def key(name: str) -> str:
    """The same for "Worker ID", "worker_id" and "WorkerId". The columns of our own keep their brackets."""
    return name if name in (FILE, KEY) else _BETWEEN_WORDS.sub("", name.casefold())


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """ "goldLabel_2" is gold, label, 2."""
    return tuple(word.casefold() for word in _WORD.findall(name[:200]))


def mentions(name: str, wanted: Collection[str]) -> bool:
    return any(word in wanted for word in words(name))


def mostly_mention(some: Sequence[str], wanted: Collection[str]) -> bool:
    return sum(mentions(name, wanted) for name in some[:50]) > len(some[:50]) / 2


def says_only(name: str, wanted: Collection[str]) -> bool:
    """ "final" and "Final decision" say only "final". "gpt_final" says more."""
    return mentions(name, wanted) and all(word in wanted or word in FILLER_WORDS for word in words(name))


def find_all(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    return sorted((c for c in columns if key(c) in names), key=lambda column: names.index(key(column)))


def find(columns: Iterable[str], names: Sequence[str]) -> str | None:
    return next(iter(find_all(columns, names)), None)


def is_unnamed(column: str) -> bool:
    return column.startswith("Unnamed: ")


def is_id(column: str) -> bool:
    return key(column) in ITEM or words(column)[-1:] in (("id",), ("ids",)) or key(column) in ("qid", "docno")


def chosen(columns: Iterable[str], choice: str | None, guess: str | None = None) -> str | None:
    """The column that the user chose, in any letter case; None if they chose none; else the guess."""
    if not choice:
        return guess if choice is None else None
    columns = list(columns)
    match = choice if choice in columns else find(columns, [key(choice)])
    if match is None:
        kind = "There is no column called {choice}. The columns are {columns:12}."
        raise InputError(Message(kind, choice=choice, columns=columns))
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


def without_round(name: str) -> tuple[str, str]:
    """ "coder_b_r2" as "coder_b" and "r2". A bare number or a version may name another source, and stays."""
    found = _ROUND_MARK.search(name)
    rest = name[: found.start()] + name[found.end() :] if found else ""
    return (rest, found[1] or found[2]) if found and rest else (name, "")


def reason_not_counted(status: str) -> str:
    return status.lower() if status.lower() in NOT_COUNTED else ""


def asides(columns: Collection[str]) -> set[str]:
    """Notes and the like, and "gpt_reason" beside "gpt". A rule called "short_comment" is not among them."""
    found = {column for column in columns if key(column) in ASIDE}
    subjects = {tuple(word for word in words(column) if word not in LABEL) for column in columns}
    for column in columns:
        subject = tuple(word for word in words(column) if word not in _ABOUT_A_VOTE)
        if 0 < len(subject) < len(words(column)) and tuple(w for w in subject if w not in LABEL) in subjects:
            found.add(column)
    return found
