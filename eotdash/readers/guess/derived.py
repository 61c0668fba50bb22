"""What stands among the sources and is none: a majority, a mean or the true answer.

A name alone removes no source, and nor does a coincidence in the values. Where only one of the two speaks,
there is a reading with the column and one without, so that the user is asked.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from eotdash.arrays import Counts
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import as_number, fold
from eotdash.readers.column import Cells, determines, height
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import (
    A_FEW,
    A_HANDFUL,
    ALL_BUT_SLIPS,
    CLEAR_AGREEMENT,
    ENOUGH,
    FEW_CLASSES,
    FIRST_COLUMNS,
    FIRST_VALUES,
    MOST,
    NEARLY_ALL,
    PLENTY,
    ROUNDING,
    SIGNIFICANT,
    SLIPS,
)

_NO_VOTE = {"", *names.ABSTENTIONS}


def screened(
    sheet: Sheet, columns: Sequence[str], called: Mapping[str, str] | None = None
) -> Iterator[Candidate]:
    """The columns of a wide table, less those that are no sources. `called` has each one's source."""
    called = called or {name: name for name in columns}
    gold = [name for name in columns if _is_called_gold(name, called, sheet.cells)]
    if len(gold) > 1 and len(gold) >= len(columns) / 2:  # correct_gpt beside correct_llama is a team's name.
        gold = [name for name in gold if names.says_only(called[name], names.GOLD_WORDS)]
    rest = [name for name in columns if name not in gold]
    unsure = [name for name in gold if names.is_like(called[name], called.values())]
    unsure += [name for name in rest if names.key(called[name]) == "expert" and len(rest) > 2]
    gold, as_gold = [name for name in gold if name not in unsure], list(unsure)
    hints = (*names.DERIVED_WORDS, *names.PROPERTY_WORDS, *names.COUNT_WORDS)
    named = [name for name in rest if names.mentions(called[name], hints)]
    # What is worked out from the sources has a name that says so, or stands at one end of them.
    suspects = [*named[:A_HANDFUL], *rest[::-1][:A_HANDFUL], *rest[:1]] if len(rest) <= FIRST_VALUES else []
    for name in dict.fromkeys(suspects):
        others, before = [other for other in rest if other != name], rest[: rest.index(name)]
        inputs = [others, before] if 2 < len(before) < len(others) else [others]
        verdicts = [_is_derived(sheet, name, each, called) for each in inputs]
        rest = others if True in verdicts else rest
        unsure += [name] if None in verdicts and name in rest else []
    unsure += _strangers(sheet, rest, called)
    kept = [name for name in columns if name in rest or name in unsure]
    yield _with_sources(columns, kept or list(columns), gold if kept else [])
    if unsure and (fewer := [name for name in kept if name not in unsure]):
        yield _with_sources(columns, fewer, gold + as_gold)


def _strangers(sheet: Sheet, columns: Sequence[str], called: Mapping[str, str]) -> list[str]:
    """Columns that may have the team's values by chance: they don't follow it, and aren't named as it is.

    One that is named as the others are is just a poor source, unless there are several.
    """
    if not 2 < len(columns) <= FIRST_COLUMNS:
        return []
    coded, values = _coded(sheet.voting, columns)
    kappa = np.array([[_kappa(one, other[None]) for other in coded] for one in coded])
    # Graders who use a scale differently seldom match, and still follow each other.
    numbers = np.ma.masked_invalid(np.array([*map(as_number, values), np.nan])[coded])
    if len(values) > 2 and numbers.count():
        kappa = np.maximum(kappa, np.abs(np.ma.corrcoef(numbers).filled(0)))
    np.fill_diagonal(kappa, 0)
    is_full = (coded >= 0).mean(axis=1) > 1 / 2
    kappa[:, ~is_full] = 0
    leader = np.where(is_full, kappa.clip(0).sum(axis=1), 0).argmax()
    is_core = kappa[leader] > max(CLEAR_AGREEMENT, kappa[leader].max() / 2)
    if not is_core.any() or coded.shape[1] < PLENTY:
        return []
    usual, is_core[leader] = kappa[leader, is_core].mean(), True
    team = [called[name] for name in compress(columns, is_core)]
    unlike, alike = list[str](), list[str]()
    for name, own, votes in zip(columns, np.abs(kappa[:, is_core].mean(axis=1)), coded, strict=True):
        cast, is_one_sided = votes[votes >= 0], len(set(votes[votes >= 0])) < 2 and (votes < 0).any()
        if called[name] in team or is_one_sided or names.names_a_voter(called[name], team):
            continue
        if names.pattern(called[name]) not in map(names.pattern, team):
            unlike += [name] if own < usual / 2 or len(cast) < ENOUGH else []
        elif (
            len(cast) == len(votes)
            and len(set(cast)) > 1
            and own < usual - (SIGNIFICANT + 1) / np.sqrt(len(cast))
        ):
            alike += [name] if own < CLEAR_AGREEMENT / 2 else []
    return unlike + (alike if len(unlike + alike) > 1 and len(columns) <= FEW_CLASSES else [])


def without_derived_rows(sheet: Sheet, found: Candidate) -> Candidate:
    """ "majority" or "gold" may also stand in the column of sources."""
    source = found.layout.having(Role.SOURCE)
    if len(source) != 1 or source == [names.FILE] or sheet.cells[source[0]].distinct > FIRST_VALUES:
        return found
    voters = [name for name in sheet.cells[source[0]].some if len(name) > names.INITIALS]
    gold, derived = (
        tuple(name for name in voters if names.says_only(name, words) and kind not in sheet.options.keep)
        for kind, words in (("gold", names.SURE_GOLD_WORDS), ("derived", names.MAJORITY_WORDS))
    )
    if not (gold or derived) or sheet.cells[source[0]].distinct - len(gold + derived) < 2:
        return found
    layout = replace(found.layout, gold_sources=gold, skip={source[0]: derived} if derived else {})
    said = "The rows of {names} are no source's own votes, and count only if kept{--keep}."
    return found.becoming(layout).doubting(Message(said, names=gold + derived))


def _with_sources(columns: Sequence[str], kept: list[str], gold: list[str]) -> Candidate:
    said = [
        Message("Took {name} as known labels, not as a source{--sources}.", name=name) for name in gold[:1]
    ]
    if left := sorted(set(columns) - {*kept, *gold[:1]}):
        said.append(Message("Left out {names}, as no source's own votes{--sources}.", names=left))
    return Candidate(Layout().giving(Role.VOTE, *kept).giving(Role.KNOWN, *gold[:1]), 0, tuple(said))


def _is_called_gold(column: str, called: Mapping[str, str], cells: Cells) -> bool:
    name, own = called[column], names.words(called[column])
    if not own or own[0] in ("lf", "rule", "keyword", "contains"):
        return False
    if names.says_only(name, names.GOLD_WORDS) or {own[0], own[-1]} & set(names.SURE_GOLD_WORDS):
        return True
    if len(own) == 2 and own[0] in ("true", "correct", "expected", "actual"):
        return True
    is_answer = own in (("label",), ("y",), ("target",))
    if len(called) < 3 or not (is_answer or names.says_only(name, ("expert", "reference"))):
        return False
    kin = [names.words(other) for c, other in called.items() if c != column and own[0] in names.words(other)]
    if is_answer:  # Beside a set of rules, "label" is the answer. Beside "label 2" it is one more source.
        return (*own, "2") not in kin or (f"{name}.1" not in cells and (*own, "1") in kin)
    return not kin and (own != ("expert",) or bool(cells[column].filled.mean() < MOST))


def _is_derived(sheet: Sheet, column: str, inputs: Sequence[str], called: Mapping[str, str]) -> bool | None:
    """None where it may be either."""
    name, team = called[column], [called[each] for each in inputs]
    if not inputs:
        return False
    votes, is_odd = _Beside(sheet.cells, column, inputs), not names.is_like(name, team)
    if is_odd and names.says_only(name, names.DERIVED_WORDS):
        return (
            True
            if len(inputs) < 2 or votes.settles_disputes or votes.is_unrelated or votes.is_computed
            else None
        )
    if len(inputs) < 2 or votes.voted.sum() <= A_HANDFUL:
        return False
    if votes.is_computed or (names.mentions(name, names.SETTLED_WORDS) and votes.settles_disputes):
        return True
    if names.says_only(name, names.COUNT_WORDS) and votes.counts_the_voters:
        return True
    # `is_test` shares 0 and 1 with a team of people by chance. Rules may all have such names.
    is_property = "".join(names.words(name)[:1]) in names.PROPERTY_WORDS
    are_voters = names.mostly_mention(team, (*names.PERSON, *names.MODEL_WORDS, *names.LABEL))
    is_bookkeeping = (
        names.says_only(name, (*names.RUN_WORDS, *names.BOOKKEEPING_WORDS)) and len(set(votes.own)) == 1
    )
    if is_bookkeeping or (is_property and are_voters and votes.is_unrelated):
        return True
    stems = {names.words(other)[:1] for other in team if not names.mentions(other, names.PROPERTY_WORDS)}
    if len(stems) != 1:
        place = "last" if column == list(called)[-1] else "other"
    else:
        place = "like its team" if names.words(name)[:1] in stems else "unlike its team"
    return None if votes.slips_avoided >= SLIPS[place] else False


class _Beside:
    """One column beside some others, on a sample of the rows."""

    def __init__(self, cells: Cells, column: str, inputs: Sequence[str]) -> None:
        coded, values = _coded(cells, [column, *inputs])
        self.own, self.others, self.voted = coded[0], coded[1:], coded[0] >= 0
        self.numbers = np.array([*map(as_number, values), np.nan])[coded]
        self.counts = np.stack(
            [np.bincount(row[row >= 0], minlength=len(values) + 1) for row in self.others.T]
        )
        self.top, self.voters = self.counts.max(axis=1), self.counts.sum(axis=1)
        self.follows = self.voted & (self.counts[np.arange(len(self.own)), self.own] == self.top)
        self.undisputed = (self.top == self.voters) & (self.voters > 1)
        self.is_copy = bool(
            (self.others == self.own).all(axis=1).any() or (self.others == self.others[0]).all()
        )

    @property
    def settles_disputes(self) -> bool:
        """Whoever does leaves the undisputed items alone."""
        return bool(self.follows[self.undisputed].sum() >= ALL_BUT_SLIPS * self.voted[self.undisputed].sum())

    @property
    def counts_the_voters(self) -> bool:
        return bool((self.numbers[0] == self.voters).mean() > NEARLY_ALL)

    @cached_property
    def is_unrelated(self) -> bool:
        """Whether the others agree with each other, and with it no more than by chance."""
        if np.unique(self.numbers).size > PLENTY:  # Scores seldom agree exactly.
            pairs = np.ma.corrcoef(np.ma.masked_invalid(self.numbers)).filled(0)
            return bool(abs(pairs[0, 1:].mean()) < np.triu(pairs[1:, 1:], 1).mean())
        return bool(_kappa(self.own, self.others) < max(_kappa(self.others[0], self.others[1:]) / 2, A_FEW))

    @cached_property
    def is_computed(self) -> bool:
        """Whether it is their sum, mean, spread or count, or says whether they agree, beyond coincidence."""
        rows = self.voted & (self.voters > 1)
        if self.is_copy or len(set(self.own[rows])) < 2:
            return False
        flags = self.own[rows], self.undisputed[rows].astype(int)
        is_telling = rows.sum() >= PLENTY and np.bincount(flags[1], minlength=2).min() >= A_HANDFUL - 1
        if is_telling and determines(*flags) and determines(*flags[::-1]):
            return True
        own, others, top, voters = (
            self.numbers[0, rows],
            self.numbers[1:, rows],
            self.top[rows],
            self.voters[rows],
        )
        if (
            rows.mean() < MOST
            or not np.isfinite(own).all()
            or (rows.sum() < PLENTY and np.isin(own, others).all())
            or (top < voters).sum() < 3
        ):
            return False
        with warnings.catch_warnings(action="ignore"):  # Of rows with no numbers.
            variances = [np.nanvar(others, axis=0, ddof=n) for n in (0, 1)]
            mean, spread = np.nanmean(others, axis=0), np.nanmax(others, axis=0) - np.nanmin(others, axis=0)
        results = [mean, mean * voters, voters, top, top / voters, spread, *variances, *np.sqrt(variances)]
        return bool(
            (abs(own - np.array(results)) <= min(ROUNDING, np.nanstd(own) / ENOUGH)).all(axis=1).any()
        )

    @property
    def slips_avoided(self) -> float:
        """0 unless it is always their majority or middle. Then how often a flawless source would not be."""
        own, others = self.numbers[0], self.numbers[1:]
        if self.is_copy:
            return 0
        if np.isfinite(own).mean() > NEARLY_ALL:
            is_middle = np.maximum((others < own).sum(axis=0), (others > own).sum(axis=0)) <= self.voters / 2
            is_mean = abs(own * self.voters - np.nansum(others, axis=0)) <= self.voters / 2
            if (is_middle.all() or is_mean.all()) and (scattered := (self.top <= self.voters / 2).sum()):
                return scattered / 3 if len(np.unique(self.others)) > 3 else 0
        is_tie = (self.counts == self.top[:, None]).sum(axis=1) > 1
        marks_tie = is_tie & (~self.voted | (self.counts.sum(axis=0)[self.own] == 0))
        if len(self.others) < 3 or not (self.follows | marks_tie).all():
            return 0
        return _expected_errors(self.counts[~is_tie]) + int((marks_tie & (self.voters > 0)).sum())


def _coded(cells: Cells, columns: Sequence[str]) -> tuple[Counts, list[str]]:
    """(columns, some rows) Codes into the values that they share, and -1 for no vote."""
    rows = np.arange(0, height(cells), max(1, height(cells) // (2 * FIRST_VALUES)))
    code_of: dict[str, int] = defaultdict(lambda: len(code_of) - len(_NO_VOTE), dict.fromkeys(_NO_VOTE, -1))
    coded = []
    for column in (cells[name].take(rows) for name in columns):
        plain = (fold(" ".join(column.picks.get(text, (text,)))) for text in column.texts)
        coded.append(np.array([code_of[text] for text in plain])[column.codes])
    return np.array(coded), list(code_of)[len(_NO_VOTE) :]


def _kappa(own: Counts, others: Counts) -> float:
    both = (own >= 0) & (others >= 0)
    if not both.any():
        return 0
    ours, theirs = np.broadcast_to(own, others.shape)[both], others[both]
    size = max(ours.max(), theirs.max()) + 1
    chance = np.bincount(ours, minlength=size) @ np.bincount(theirs, minlength=size) / len(ours) ** 2
    return float(((ours == theirs).mean() - chance) / max(1 - chance, 1e-9))


def _expected_errors(counts: Counts) -> float:
    """How often the majority is wrong, if each source errs alike and as often as they dissent."""
    right = min(counts.max(axis=1).sum() / max(counts.sum(), 1), 0.999)
    odds = max(float(right / (1 - right) * max(int(counts.any(axis=0).sum()) - 1, 1)), 1.0)
    return float((1 - 1 / (odds ** (counts - counts.max(axis=1, keepdims=True))).sum(axis=1)).sum())
