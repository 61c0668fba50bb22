"""Sources whose votes say next to nothing about the item: one answer throughout, or guesses."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from eotdash.analysis.findings.checks import ENOUGH_CHECKS, Checks
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.arrays import Counts
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_value
from eotdash.tally.sources.profiles import NEARLY_ALWAYS

if TYPE_CHECKING:
    from eotdash.analysis.findings.review import Review

CONSTANT = Kind(
    "near-constant",
    9,
    "Look for a preselected answer or a rule that is too broad. "
    "See on Pruning what dropping the source would do.",
    "Nearly all of your votes are {name}. Is that answer preselected on your screen?",
)
GUESSES = Kind(
    "guesses",
    8,
    "Check that the task was understood. See on Pruning what dropping the source would do.",
    "Your votes often differ from the others' across the board. Is the task itself clear?",
)
CONFLICTS = Kind(
    "conflicts", 7, "Read some of the items in conflict, then rewrite or drop whichever rule is wrong."
)

# Skill is 0 for a source that ignores the item, and 1 for one that always matches the others.
NO_SKILL = 0.18
CLEAR_SKILL = 0.5
CLEAR_PATTERN = 0.25
FEWEST_MATCHES = 1.5


def find(review: "Review") -> Iterable[Finding]:
    return review.blind.values()


def blind_sources(checks: Checks) -> dict[int, Finding]:
    sided, busy = checks.profiles.one_sided, checks.voted.sum(axis=1) >= ENOUGH_CHECKS
    by_item = np.zeros((len(checks.votes.items), len(checks.votes.classes)), np.int32)
    by_item[checks.votes.item[checks.checked], checks.others[checks.checked]] = 1
    everywhere, blanket = by_item.sum(axis=0), checks.profiles.blanket
    found = {}
    for source in np.flatnonzero(busy).tolist():
        finding = _everywhere(checks, source) if blanket[source] else None
        if finding is None and checks.table[source].sum() >= ENOUGH_CHECKS:
            if sided[source]:
                own = by_item[checks.items_of(source)].sum(axis=0)
                finding = _picks_blindly(checks, source, everywhere - own)
            else:
                finding = _one_answer(checks, source) or _guesses(checks, source)
        if finding:
            found[source] = finding
    return found


def _everywhere(checks: Checks, source: int) -> Finding:
    covered = Share(checks.profiles.items[source], len(checks.votes.items))
    return _constant(
        checks, source, Message("Of all items, {part} got that vote, and none another.", part=covered)
    )


def _picks_blindly(checks: Checks, source: int, elsewhere: Counts) -> Finding | None:
    """A rule's skill is in which items it votes on, so it is held against the items settled `elsewhere`."""
    favourite, among_rules = checks.voted[source].argmax(), checks.profiles.mostly_rules
    table, usual = checks.table[source], elsewhere[favourite] / max(elsewhere.sum(), 1)
    # The others must be able to find its class, and a rule is checked only where it meets other rules,
    # which may be its few hard cases.
    if usual * table.sum() < FEWEST_MATCHES or (among_rules and 2 * table.sum() < checks.voted[source].sum()):
        return None
    if not _no_better_than(usual, table[favourite, favourite], table.sum()):
        return None
    name = checks.votes.classes[favourite]
    counts = "Of its checked votes, {part} match. Voting {name} without looking would get {usual:.0%}."
    evidence = Message(counts, part=Share(table[favourite, favourite], table.sum()), name=name, usual=usual)
    if not among_rules:
        return _constant(checks, source, evidence)
    # One broad wrong rule can outvote many good ones, so the votes alone can't say which side that is.
    headline = Message("Its votes for {name} conflict with the other rules: one side is wrong.", name=name)
    return Finding(checks.votes.sources[source], CONFLICTS, headline, evidence)


def _one_answer(checks: Checks, source: int) -> Finding | None:
    voted, table = checks.voted[source], checks.table[source]
    favourite = voted.argmax()
    usual = table[favourite].sum() / table.sum()
    if voted[favourite] < NEARLY_ALWAYS * voted.sum():
        return None
    given = table[:, favourite].sum()
    if not _no_better_than(usual, table[favourite, favourite], given):
        return None
    evidence = Message(
        "That is {part} of the votes, and {elsewhere} of those on items of another class.",
        part=Share(voted[favourite], voted.sum()),
        elsewhere=Share(given - table[favourite, favourite], table.sum() - table[favourite].sum()),
    )
    return _constant(checks, source, evidence)


def _no_better_than(usual: float, right: int, given: int) -> bool:
    """Whether a class's votes are right only as often as the class is common, and clearly not much more."""
    wrong, blind_rate = given - right, 1 - usual
    return (
        wrong > (1 - NO_SKILL) * blind_rate * given
        and p_value(wrong, given, (1 - CLEAR_SKILL) * blind_rate) < 0.02
    )


def _constant(checks: Checks, source: int, evidence: Message) -> Finding:
    headline = Message(
        "Nearly always votes {name}.", name=checks.votes.classes[checks.voted[source].argmax()]
    )
    return Finding(checks.votes.sources[source], CONSTANT, headline, evidence)


def _guesses(checks: Checks, source: int) -> Finding | None:
    table, rows = checks.table[source], checks.rows[source]
    total, classes = table.sum(), len(table)
    settled, voted = table.sum(axis=1) / total, table.sum(axis=0) / total
    if settled.max() == 1:
        return None
    # Cohen's kappa would be low for anyone where one class dominates. With this divisor it is Youden's J.
    match = checks.votes.question.match
    chance, room, hits = settled @ match @ voted, 1 - settled @ match @ settled, (table * match).sum()
    skill = (hits / total - chance) / room
    # Its standard error, if the votes ignore the items.
    surprise = match - (match @ voted)[:, None] - settled @ match + chance
    spread = np.sqrt(settled @ surprise**2 @ voted / total) / room
    # The others err too, which pulls every source's skill down.
    reach = (checks.sureness[rows[checks.checked[rows]]].mean() - 1 / classes) / (1 - 1 / classes)
    if _has_pattern(table) or skill > NO_SKILL * reach or skill + 2.5 * spread > CLEAR_SKILL * reach:
        return None
    headline = Message(
        "Matches {more:s} often than guessing would.", more="little more" if skill > 0 else "no more"
    )
    counts = "Of its checked votes, {part} match. Guessing would get {chance:.0%}."
    evidence = Message(counts, part=Share(hits, total), chance=chance)
    return Finding(checks.votes.sources[source], GUESSES, headline, evidence)


def _has_pattern(table: Counts) -> bool:
    """Whether the vote follows the class in some way, as it does when classes are swapped (Cramér's V)."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    rows, columns = table.shape
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (rows - 1) * (columns - 1)
    excess = ((table - expected) ** 2 / expected).sum() - freedom
    return bool(
        excess > max(4 * np.sqrt(2 * freedom), CLEAR_PATTERN**2 * table.sum() * (min(rows, columns) - 1))
    )
