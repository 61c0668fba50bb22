"""Sources whose votes say next to nothing about the item: one answer throughout, or guesses."""

import numpy as np

from eotdash.analysis.findings.checks import ENOUGH_CHECKS, NEARLY_ALWAYS, Checks, fire_everywhere
from eotdash.analysis.findings.kinds import Finding, Kind
from eotdash.analysis.findings.luck import luck
from eotdash.arrays import Counts
from eotdash.wording import share

# Skill is 0 for a source that ignores the item, and 1 for one that always matches the others.
NO_SKILL = 0.18
CLEAR_SKILL = 0.5
CLEAR_PATTERN = 0.25
FEWEST_MATCHES = 1.5


def blind_sources(checks: Checks) -> dict[int, Finding]:
    sided, busy = checks.one_sided, checks.voted.sum(axis=1) >= ENOUGH_CHECKS
    among_rules = 2 * (sided & busy).sum() > busy.sum()
    by_item = np.zeros((len(checks.votes.items), len(checks.votes.classes)), np.int32)
    by_item[checks.votes.item[checks.checked], checks.others[checks.checked]] = 1
    everywhere, blanket = by_item.sum(axis=0), fire_everywhere(checks.votes, sided)
    found = {}
    for source in np.flatnonzero(busy).tolist():
        finding = _everywhere(checks, source) if blanket[source] else None
        if finding is None and checks.table[source].sum() >= ENOUGH_CHECKS:
            if sided[source]:
                own = by_item[checks.items_of(source)].sum(axis=0)
                finding = _picks_blindly(checks, source, everywhere - own, among_rules)
            else:
                finding = _one_answer(checks, source) or _guesses(checks, source)
        if finding:
            found[source] = finding
    return found


def _everywhere(checks: Checks, source: int) -> Finding:
    covered, items = len(checks.items_of(source)), len(checks.votes.items)
    return _constant(
        checks, source, f"Of all items, {share(covered, items)} got that vote, and none another."
    )


def _picks_blindly(checks: Checks, source: int, elsewhere: Counts, among_rules: bool) -> Finding | None:
    """A rule's skill is in which items it votes on, so it is held against the items settled `elsewhere`."""
    favourite = checks.voted[source].argmax()
    table, usual = checks.table[source], elsewhere[favourite] / max(elsewhere.sum(), 1)
    # The others must be able to find its class, and a rule is checked only where it meets other rules,
    # which may be its few hard cases.
    if usual * table.sum() < FEWEST_MATCHES or (among_rules and 2 * table.sum() < checks.voted[source].sum()):
        return None
    if not _no_better_than(usual, table[favourite, favourite], table.sum()):
        return None
    name = checks.votes.classes[favourite]
    evidence = (
        f"The others agree on {share(table[favourite, favourite], table.sum())} of its checked votes. "
        f"Voting “{name}” without looking would get {usual:.0%}."
    )
    if not among_rules:
        return _constant(checks, source, evidence)
    # One broad wrong rule can outvote many good ones, so the votes alone can't say which side that is.
    sentence = f"Its votes for “{name}” conflict with the other rules: one side is wrong."
    return Finding(checks.votes.sources[source], Kind.CONFLICTS, sentence, evidence, (name,))


def _one_answer(checks: Checks, source: int) -> Finding | None:
    voted, table = checks.voted[source], checks.table[source]
    favourite = voted.argmax()
    usual = table[favourite].sum() / table.sum()
    if voted[favourite] < NEARLY_ALWAYS * voted.sum():
        return None
    given = table[:, favourite].sum()
    if not _no_better_than(usual, table[favourite, favourite], given):
        return None
    elsewhere = share(given - table[favourite, favourite], table.sum() - table[favourite].sum())
    evidence = (
        f"That is {share(voted[favourite], voted.sum())} of the votes, "
        f"and {elsewhere} of those where the others settled on another class."
    )
    return _constant(checks, source, evidence)


def _no_better_than(usual: float, right: int, given: int) -> bool:
    """Whether a class's votes are right only as often as the class is common, and clearly not much more."""
    wrong, blind_rate = given - right, 1 - usual
    return (
        wrong > (1 - NO_SKILL) * blind_rate * given
        and luck(wrong, given, (1 - CLEAR_SKILL) * blind_rate) < 0.02
    )


def _constant(checks: Checks, source: int, evidence: str) -> Finding:
    name = checks.votes.classes[checks.voted[source].argmax()]
    return Finding(
        checks.votes.sources[source], Kind.CONSTANT, f"Nearly always votes “{name}”.", evidence, (name,)
    )


def _guesses(checks: Checks, source: int) -> Finding | None:
    table, rows = checks.table[source], checks.rows[source]
    total, classes = table.sum(), len(table)
    settled, voted = table.sum(axis=1) / total, table.sum(axis=0) / total
    if settled.max() == 1:
        return None
    # Cohen's kappa would be low for anyone where one class dominates. With this divisor it is Youden's J.
    chance, room = settled @ voted, 1 - settled @ settled
    skill = (np.trace(table) / total - chance) / room
    # Its standard error, if the votes ignore the items.
    spread = np.sqrt(max(chance + chance**2 - (settled * voted) @ (settled + voted), 0) / total) / room
    # The others err too, which pulls every source's skill down.
    reach = (checks.sureness[rows[checks.checked[rows]]].mean() - 1 / classes) / (1 - 1 / classes)
    if _has_pattern(table) or skill > NO_SKILL * reach or skill + 2.5 * spread > CLEAR_SKILL * reach:
        return None
    return Finding(
        checks.votes.sources[source],
        Kind.GUESSES,
        f"Matches the others {'little more' if skill > 0 else 'no more'} often than guessing would.",
        f"The others agree on {share(np.trace(table), total)} of the checked votes. "
        f"Guessing would get {chance:.0%}.",
    )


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
