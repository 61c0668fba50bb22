"""What people call their columns and files, likeliest first, and what they type for "no vote"."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice

import regex

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.limits import MAX_COLUMNS
from eotdash.readers.recipe import FILE as FILE
from eotdash.readers.thresholds import FIRST_COLUMNS, MOST


def _list(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _with_ids(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word + end for word in words for end in ("", "id", "name", "email"))


KEY = "(key)"
"""The column that holds the keys of a JSON object."""

PLACE = "(place)"
"""The column that holds each entry's place in its list."""
ROW = "(row)"
"""The column that holds the number of the row that a list stood in."""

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
WHO = (*PERSON, "reviewer", "screener", "reader", "expert")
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
CONTENT = TEXT + IMAGE + LINK
TIME = _list(
    "time timestamp updatedat modifiedat submittedat submittime submissiontime completedat labeledat "
    "labelledat annotatedat createdat datetime date"
)
BATCH = _list("batch batchid round")
RECORD = _list("annotationid assignmentid voteid judgmentid")
GROUP = tuple(whose + what for what in _list("group vendor cohort team") for whose in ("", *VOTER))
STATUS = _list("status assignmentstatus")
CONFIDENCE = _list("confidence conf certainty confidencescore confidencelevel logprob")
PRICE = _list("price cost costusd priceusd usdcost totalcost pricepervote costpervote")
QUESTION = _list(
    "question criterion criteria aspect dimension attribute metric facet variable measure rubric"
)
ASIDE = _list(
    "note notes comment comments remark remarks reason reasoning rationale explanation justification "
    "confidence conf certainty duration seconds leadtime split fold agreement suggestion difficulty "
    "weight count total latency tokens"
)

# Words within a name.
SURE_GOLD_WORDS = _list("gold golden truth gt groundtruth")
GOLD_WORDS = SURE_GOLD_WORDS + _list("true correct expected actual solution solutions")
MAJORITY_WORDS = _list("majority plurality consensus final adjudicated adjudication resolved")
SETTLED_WORDS = MAJORITY_WORDS + _list(
    "最终 最終 konsens consenso maj mv resolution reconciled agreed aggregate aggregated agg combined merged"
)
DERIVED_WORDS = SETTLED_WORDS + _list("mean avg average median mode sum std hard soft agree unanimous")
COUNT_WORDS = _list("n k num number count total raters annotators votes")
PROBABILITY_WORDS = _list("p prob probs proba probability probabilities likelihood logprob logprobs")
BOOKKEEPING_WORDS = _list("error errors valid done complete completed finished consent")
PROPERTY_WORDS = _list("is has n num length level year group priority flag flagged page")
FILLER_WORDS = (*LABEL, *_list("votes answers ratings annotations scores ground standard of the by all y"))
RUN_WORDS = _list(
    "run trial rep repeat repetition replicate seed iteration attempt pass round session take wave phase "
    "occasion temperature temp version batch week day pilot before after pre post export"
)
PART_WORDS = _list("model system turn position rank segment paragraph doc target entity stimulus")
MODELS = _list("gpt chatgpt claude llama gemini gemma mistral mixtral qwen deepseek")
MODEL_WORDS = (*MODELS, "ann", "lab", "w")
QUALITY_WORDS = _list(
    "fluency adequacy accuracy relevance coherence consistency helpfulness correctness clarity quality "
    "safety toxicity sentiment topic tone urgency intent emotion stance"
)
ASPECT_WORDS = (*QUESTION, "q", *QUALITY_WORDS)

FULL_NAME = r"[A-Z][a-z]+[ _][A-Z][a-z]+"
INITIALS = 3
"""So many letters or fewer may be a person's initials, as MV and GT are."""
_INITIALS = rf"\p{{Lu}}{{1,{INITIALS}}}|\p{{Ll}}"
_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+")
_BETWEEN_WORDS = regex.compile(r"[\W_]+")  # To `re`, the vowel signs of Hindi or Thai are no letters.
# Under a header of two rows, before a bracket, at the first gap, at the last, and before a number.
_CUTS = (
    r"(.+?) / (.+)",
    r"(.+?) ?\[(.+)\]",
    r"([^\W_]+)[\W_]+(.+?)\)?",
    r"(.*[^\W_])[\W_]+([^\W_]+)\)?",
    r"(\D+)(\d+)",
)
_NUMBER = regex.compile(r" \(\d+\)$|[\W_]*\d+")
_ROUND = r"(?:r|rd|round|wave|batch|week|pass|phase)[\W_]?\d+|\d{4}-\d\d-\d\d"
_ROUND_MARK = regex.compile(rf"[\W_]+({_ROUND})\)?$|^({_ROUND})[\W_]+", regex.IGNORECASE)
SURENESS_WORDS = _list("conf confidence certainty sure prob probability logprob")
_SIDES = (("left", "right"), ("a", "b"), ("first", "second"), ("1", "2"), ("0", "1"))
_ABOUT_A_VOTE = _list(
    "conf confidence certainty prob probability logprob cost price reason reasons reasoning rationale "
    "how sure explanation why feedback "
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
NOT_COUNTED = frozenset(
    _list("rejected cancelled canceled ignored discarded draft skipped expired tainted idle")
)


def inner_name(name: str) -> str:
    """ "rater" in votes[].rater and in raters[], which are columns made from the entries of lists."""
    if name.endswith("[]"):
        return name.removesuffix("[]").rpartition(".")[2].removesuffix("s") or name
    return name.rpartition("[].")[2] or name


@lru_cache(2 * MAX_COLUMNS)
def key(name: str) -> str:
    """The same for "Worker ID", "worker_id" and "WorkerId". The columns of our own keep their brackets."""
    name = inner_name(name)
    return name if name in (FILE, KEY, PLACE, ROW) else _BETWEEN_WORDS.sub("", name.casefold())


@lru_cache(2 * MAX_COLUMNS)
def words(name: str) -> tuple[str, ...]:
    """ "goldLabel_2" is gold, label, 2."""
    return tuple(word.casefold() for word in _WORD.findall(inner_name(name)[:200]))


def mentions(name: str, wanted: Collection[str]) -> bool:
    return any(word in wanted for word in words(name))


def mostly_mention(some: Sequence[str], wanted: Collection[str]) -> bool:
    return sum(mentions(name, wanted) for name in some[:FIRST_COLUMNS]) > len(some[:FIRST_COLUMNS]) / 2


def says_only(name: str, wanted: Collection[str]) -> bool:
    """ "final" and "Final decision" say only "final". "gpt_final" says more."""
    return mentions(name, wanted) and all(word in wanted or word in FILLER_WORDS for word in words(name))


def pattern(name: str) -> str:
    """ "Aa" for Imre and for Noor, and "a_0" for rater_12."""
    name = regex.sub(r"\p{Lu}+", "A", inner_name(name))
    return regex.sub(r"\d+", "0", regex.sub(r"[^\W\d_A]+", "a", name))


def names_a_voter(name: str, team: Sequence[str]) -> bool:
    """Whether it says so, or has a word in common with most of the team."""
    is_said = mentions(name, VOTER + MODEL_WORDS) or key(name).startswith(MODELS)
    return is_said or mostly_mention(team, [word for word in words(name) if not word.isdecimal()])


def is_like(name: str, others: Iterable[str]) -> bool:
    """Whether it is named as its team is: GT beside AB, "Anna Gold" beside "Bo Lind"."""
    team = [other for other in islice(others, FIRST_COLUMNS) if other != name]
    is_said = len(name) > INITIALS and says_only(name, (*GOLD_WORDS, *DERIVED_WORDS))
    for kind in (_INITIALS, FULL_NAME):
        if not is_said and regex.fullmatch(kind, name):
            return 2 * sum(bool(regex.fullmatch(kind, other)) for other in team) >= len(team) > 0
    return mostly_mention(team, set(words(name)) & {*VOTER, "team", "vendor", "group", "agent"})


def is_filler(name: str) -> bool:
    """Whether it says only that votes are here, as "judges." and "p_" do."""
    fillers = (*FILLER_WORDS, *VOTER, *PROBABILITY_WORDS)
    return all(word in fillers or word.removesuffix("s") in fillers for word in words(name))


@lru_cache(2 * MAX_COLUMNS)
def subject(name: str) -> tuple[str, ...]:
    """What "gpt_label", "gpt confidence" and "gold_gpt" are all about."""
    rest = [
        word for word in words(name) if word not in (*_ABOUT_A_VOTE, *GOLD_WORDS, "answer", "output", "label")
    ]
    return tuple([word for word in rest if word not in FILLER_WORDS] or rest)


def other_sides(values: Collection[str]) -> dict[str, str]:
    """ "left" for "right" and "model_b" for "model_a", in the spelling that the values have."""
    spelled = {words(value): value for value in values}
    for one, other in _SIDES:
        swap = {one: other, other: one}
        found = {v: tuple(swap.get(word, word) for word in words(v)) for v in values if mentions(v, swap)}
        if any(turned in spelled for turned in found.values()):
            return {value: spelled.get(turned, " ".join(turned)) for value, turned in found.items()}
    return {}


def halves(headers: Sequence[str]) -> list[dict[str, tuple[str, str]]]:
    """For each way to cut a header in two, the halves of those that it fits."""
    matches = ({name: regex.fullmatch(cut, name[:500]) for name in headers} for cut in _CUTS)
    return [{name: (found[1], found[2]) for name, found in each.items() if found} for each in matches]


def blocks(headers: Sequence[str]) -> dict[str, list[str]]:
    """Headers that differ only in a number, by what is left of them."""
    found = defaultdict[str, list[str]](list)
    for name in headers:
        found[_NUMBER.sub("", name)].append(name)
    return found


def grids(headers: Sequence[str]) -> list[dict[str, tuple[str, str]]]:
    """The ways in which most headers pair each of some names with each of others: ann_tone, bob_topic."""
    found: list[dict[str, tuple[str, str]]] = []
    for cut in halves(headers):
        firsts, seconds = (Counter(pair[side] for pair in cut.values()) for side in (0, 1))
        cut = {name: pair for name, pair in cut.items() if firsts[pair[0]] > 1 and seconds[pair[1]] > 1}
        full = len({first for first, _ in cut.values()}) * len({second for _, second in cut.values()})
        if cut not in found and len(cut) >= max(4, MOST * full, len(headers) / 2):
            found.append(cut)
    return found


def find_all(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    return sorted((c for c in columns if key(c) in names), key=lambda column: names.index(key(column)))


def find(columns: Iterable[str], names: Sequence[str]) -> str | None:
    return next(iter(find_all(columns, names)), None)


def is_unnamed(column: str) -> bool:
    return column.startswith("Unnamed: ") or column == ROW


def is_id(column: str) -> bool:
    return key(column) in ITEM or words(column)[-1:] in (("id",), ("ids",)) or key(column) in ("qid", "docno")


def chosen(columns: Collection[str], choice: str, called: Callable[[str], str] = str) -> str:
    """The column that the user chose, in any letter case, or by what a tool's form has `called` it."""
    alike = (c for c in reversed(list(columns)) if key(choice) in (key(c), key(called(c))))
    if (match := choice if choice in columns else find(columns, [key(choice)]) or next(alike, None)) is None:
        kind = "There is no column called {choice}. The columns are {columns:12}."
        raise InputError(Message(kind, choice=choice, columns=[c for c in columns if c != FILE]))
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


def asides(columns: Collection[str]) -> set[str]:
    """Notes and the like, and "gpt_reason" beside "gpt". A rule called "short_comment" is not among them."""
    found = {column for column in columns if key(column) in ASIDE}
    subjects = {tuple(word for word in words(column) if word not in LABEL) for column in columns}
    for column in columns:
        subject = tuple(word for word in words(column) if word not in _ABOUT_A_VOTE)
        if 0 < len(subject) < len(words(column)) and tuple(w for w in subject if w not in LABEL) in subjects:
            found.add(column)
    return found
