"""Sources whose votes say next to nothing about the item: one answer throughout, or guesses.

They are found first, since they have no subtler fault, and would spoil the figures that others are set
beside. *Skill* is 0 for a source that ignores the item, and 1 for one that is always right.
"""

import numpy as np
from scipy.special import xlogy

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.colleagues import Colleagues
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.team_rates import TeamRates
from eotdash.arrays import Counts, Floats, Mask
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_value
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.sources.profiles import NEARLY_ALWAYS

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

NO_SKILL, CLEAR_SKILL = 0.22, 0.5
"""A blind source's skill is under the first, and beyond doubt under the second."""
STANDARD_ERRORS, BY_LUCK = 2.5, 0.02
"""What beyond doubt is, for a mean and for a count."""
LEAST_LOG_ODDS = 4.5
"""Its counts must be 90 times likelier from a blind source than from a colleague on the same items."""
SOUND_RATE = 0.8
"""How often a sound source is taken to be right on a class, until its colleagues' votes say."""
CLEAR_PATTERN = 0.25
"""Votes that follow the class with this Cramér's V are no guesses, however seldom they are right."""
FEWEST_MATCHES = 1.5
"""A rule can't be faulted where voting blindly would match the others less often than this."""


def blind_sources(checks: Checks) -> dict[int, Finding]:
    """By source."""
    profiles, enough = checks.profiles, checks.total >= ENOUGH_ITEMS
    found = {}
    for source in np.flatnonzero(profiles.blanket & (checks.voted.sum(axis=1) >= ENOUGH_ITEMS)).tolist():
        found[source] = _on_every_item(checks, source)

    if len(rules := np.flatnonzero(enough & profiles.one_sided & ~profiles.blanket)):
        settled = np.zeros((len(checks.votes.items), len(checks.votes.classes)), np.int32)
        settled[checks.votes.item[checks.checked], checks.others[checks.checked]] = 1
        everywhere = settled.sum(axis=0)
        for source in rules.tolist():
            elsewhere = everywhere - settled[checks.items_of(source)].sum(axis=0)
            if finding := _picks_blindly(checks, source, elsewhere):
                found[source] = finding

    choosing = enough & ~profiles.one_sided
    stuck = choosing & (checks.voted.max(axis=1) >= NEARLY_ALWAYS * checks.voted.sum(axis=1))
    unskilled = choosing & _without_skill(checks)
    team = TeamRates(Colleagues(checks, left_out=np.zeros_like(enough)))
    for source in np.flatnonzero(stuck | unskilled).tolist():
        finding = _one_answer(checks, source) if stuck[source] else None
        if finding is None and unskilled[source] and not _has_pattern(checks.table[source]):
            finding = _guesses(checks, source)
        if finding and _unlike_its_colleagues(checks, source, team):
            found[source] = finding
    return found


def _on_every_item(checks: Checks, source: int) -> Finding:
    covered = Share(checks.profiles.items[source], len(checks.votes.items))
    evidence = Message("Of all items, {part} got that vote, and none another.", part=covered)
    return _constant(checks, source, evidence)


def _picks_blindly(checks: Checks, source: int, elsewhere: Counts) -> Finding | None:
    """A rule's skill is in which items it votes on, so it is held against the items `elsewhere`."""
    favourite, among_rules = checks.voted[source].argmax(), checks.profiles.mostly_rules
    right, total = checks.table[source, favourite, favourite], checks.total[source]
    usual = elsewhere[favourite] / max(elsewhere.sum(), 1)
    # A rule is checked only where it meets other rules, which may be its few hard cases.
    seldom_checked = among_rules and 2 * total < checks.voted[source].sum()
    if usual * total < FEWEST_MATCHES or seldom_checked or not _no_better_than(usual, right, total):
        return None
    name = checks.votes.classes[favourite]
    counts = "Of its checked votes, {part} match. Voting {name} without looking would get {usual:.0%}."
    evidence = Message(counts, part=Share(right, total), name=name, usual=usual)
    if not among_rules:
        return _constant(checks, source, evidence)
    # One broad wrong rule can outvote many good ones, so the votes alone can't say which side that is.
    headline = Message("Its votes for {name} conflict with the other rules: one side is wrong.", name=name)
    return Finding(checks.votes.sources[source], CONFLICTS, headline, evidence, checks.misses_of(source))


def _one_answer(checks: Checks, source: int) -> Finding | None:
    voted, table = checks.voted[source], checks.table[source]
    favourite = voted.argmax()
    right, given, due = table[favourite, favourite], table[:, favourite].sum(), table[favourite].sum()
    if not _no_better_than(due / table.sum(), right, given):
        return None
    evidence = Message(
        "That is {part} of the votes, and {elsewhere} of those on items of another class.",
        part=Share(voted[favourite], voted.sum()),
        elsewhere=Share(given - right, table.sum() - due),
    )
    return _constant(checks, source, evidence)


def _no_better_than(usual: float, right: int, given: int) -> bool:
    """Whether a class's votes are right only as often as the class is common, and clearly not much more."""
    wrong, blind_rate = given - right, 1 - usual
    if wrong <= (1 - NO_SKILL) * blind_rate * given:
        return False
    return p_value(wrong, given, (1 - CLEAR_SKILL) * blind_rate) < BY_LUCK


def _constant(checks: Checks, source: int, evidence: Message) -> Finding:
    name = checks.votes.classes[checks.voted[source].argmax()]
    headline = Message("Nearly always votes {name}.", name=name)
    return Finding(checks.votes.sources[source], CONSTANT, headline, evidence, checks.misses_of(source))


def _without_skill(checks: Checks) -> Mask:
    """(L,) Cohen's kappa would be low for anyone where one class dominates, so skill is Youden's J."""
    match, table, total = checks.votes.question.match, checks.table, checks.total.clip(1)
    due, voted = table.sum(axis=2) / total[:, None], table.sum(axis=1) / total[:, None]
    chance = np.einsum("lc,lc->l", due @ match, voted)
    room = 1 - np.einsum("lc,lc->l", due @ match, due)
    has_room = room > 1e-9
    room = np.where(has_room, room, 1)
    skill = (np.einsum("lck,ck->l", table, match) / total - chance) / room

    # Its standard error, if the votes ignore the items.
    surprise = match - (voted @ match)[:, :, None] - (due @ match)[:, None, :] + chance[:, None, None]
    error = np.sqrt(np.einsum("lc,lck,lk->l", due, surprise**2, voted) / total) / room

    # The others err too, which pulls every source's skill down.
    votes, guess = checks.votes, 1 / max(len(match), 2)
    sureness = np.bincount(votes.source, votes.weight * checks.sureness * checks.checked, len(total)) / total
    reach = (sureness - guess) / (1 - guess)
    return has_room & (skill <= NO_SKILL * reach) & (skill + STANDARD_ERRORS * error <= CLEAR_SKILL * reach)


def _guesses(checks: Checks, source: int) -> Finding:
    table, total, match = checks.table[source], checks.total[source], checks.votes.question.match
    hits, chance = (table * match).sum(), table.sum(axis=1) @ match @ table.sum(axis=0) / total**2
    more = "little more" if hits > chance * total else "no more"
    headline = Message("Matches {more:s} often than guessing would.", more=more)
    counts = "Of its checked votes, {part} match. Guessing would get {chance:.0%}."
    evidence = Message(counts, part=Share(hits, total), chance=chance)
    return Finding(checks.votes.sources[source], GUESSES, headline, evidence, checks.misses_of(source))


def _has_pattern(table: Counts) -> bool:
    """Whether the vote follows the class in some way, as it does when classes are swapped."""
    if len(table) > 2:  # Only to shun the right class is no pattern, since nothing says what to mend.
        usual_wrong = (table.sum(axis=1) - table.diagonal()) // (len(table) - 1)
        table = np.maximum(table, np.diag(usual_wrong))
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    rows, columns = table.shape
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (rows - 1) * (columns - 1)
    excess = ((table - expected) ** 2 / expected).sum() - freedom
    by_luck = 4 * np.sqrt(2 * freedom)
    return bool(excess > max(by_luck, CLEAR_PATTERN**2 * table.sum() * (min(rows, columns) - 1)))


def _unlike_its_colleagues(checks: Checks, source: int, team: TeamRates) -> bool:
    """Whether its matches in each class tell it from a sound source. One miss of a rare class does not."""
    match, table, beside = checks.votes.question.match, checks.table[source], team.on_same_items(source)
    due, hits = table.sum(axis=1), (table * match).sum(axis=1)
    blindly = match @ table.sum(axis=0) / table.sum()
    soundly = ((beside * match).sum(axis=1) + SOUND_RATE) / (beside.sum(axis=1) + 1)

    def log_chance(rate: Floats) -> Floats:
        return xlogy(hits, rate) + xlogy(due - hits, (1 - rate).clip(1e-9))

    # To be right on its favourite class more often than the colleagues is no evidence against it.
    evidence = np.where(blindly < soundly, log_chance(blindly) - log_chance(soundly), 0)
    return bool(evidence.sum() >= LEAST_LOG_ODDS)
