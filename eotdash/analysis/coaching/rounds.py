"""Did it help? Each source in two rounds, by the share of its checked votes that match.

That share also moves when the items get harder, or a colleague gets worse. So a change is put down to a
source only if its lead over its colleagues on the same items moved the same way.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from eotdash.analysis.coaching.decisions import Decision, standing
from eotdash.analysis.coaching.feedback import main_confusions
from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.colleagues import Colleagues, Gap
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Counts, Floats, Mask
from eotdash.errors import InputError
from eotdash.readers.batches import in_round
from eotdash.tally.binomial import Z, holm, wilson
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.votes import Votes

BETTER, WORSE, UNCLEAR, TOO_FEW = OUTCOMES = ("better", "worse", "no clear change", "too few votes")
MAYBE = {BETTER: "marginally better", WORSE: "marginally worse"}
FALSE_ALARMS, MARGINAL_ALARMS = 0.02, 0.1
"""The chance that a table calls anyone's change clear, or marginal, when nobody has changed."""
TEAM_MOVE = 0.03
"""A smaller change in the whole team's match rate is not worth a sentence."""


@dataclass(frozen=True, eq=False)
class Rounds:
    checks: Checks
    first: Mask
    """For each vote, whether it is in the first round."""
    second: Mask

    @classmethod
    def of_batches(cls, checks: Checks, first: str, second: str) -> Self:
        """Each is a round or a batch, as `round_names` gives them."""
        batches = [np.flatnonzero(in_round(checks.votes.batches, name)) for name in (first, second)]
        if np.isin(batches[0], batches[1]).any():
            raise InputError("Choose two different batches.")
        return cls(checks, *(np.isin(checks.votes.batch, codes) for codes in batches))

    @classmethod
    def around(cls, checks: Checks, day: date) -> Self:
        """The day itself, in UTC, belongs to the second round. A vote with no time is in neither."""
        time, start = checks.votes.time, np.datetime64(day)
        return cls(checks, time < start, time >= start)

    @cached_property
    def before(self) -> Checks:
        return self.checks.select(self.first)

    @cached_property
    def after(self) -> Checks:
        return self.checks.select(self.second)

    @cached_property
    def lead(self) -> Gap | None:
        """The change in each source's lead over its colleagues. None where there is only one source."""
        sources = len(self.checks.votes.sources)
        if sources == 1:
            return None
        return Colleagues(self.checks, np.zeros(sources, bool)).change(self.first, self.second)

    @cached_property
    def doubt(self) -> Floats:
        """(L,) How much surer the others are in one round: a source's figure can move that far by itself."""

        def sureness(checks: Checks) -> Floats:
            source, sources = checks.votes.source[checks.checked], len(checks.votes.sources)
            total = np.bincount(source, checks.sureness[checks.checked], sources)
            return total / np.bincount(source, minlength=sources).clip(1)

        return np.abs(sureness(self.after) - sureness(self.before))


def date_span(votes: Votes) -> tuple[date, date, date] | None:
    """The first, the likeliest and the last day on which a second round can start. None without two days."""
    days = np.unique(votes.time[~np.isnat(votes.time)].astype("datetime64[D]"))
    if len(days) < 2:
        return None
    gaps = np.diff(days).astype(int)
    longest = np.flatnonzero(gaps == gaps.max())
    likeliest = days[longest[len(longest) // 2] + 1]
    return (days[0] + np.timedelta64(1, "D")).item(), likeliest.item(), days[-1].item()


def source_changes(rounds: Rounds) -> pd.DataFrame:
    """One row per source that voted in either round, the largest clear gain first."""
    votes, both = rounds.checks.votes, (rounds.before, rounds.after)
    hits = np.array([(each.table * votes.question.match).sum(axis=(1, 2)) for each in both])
    trials = np.array([each.total for each in both])
    table, own = _changes(hits, trials, rounds.doubt)
    beside = own if rounds.lead is None else rounds.lead.z
    table.insert(0, "source", pd.Index(votes.sources, dtype="str"))
    table.insert(6, "outcome", _outcomes(own, beside, rise=BETTER))

    table = table[rounds.before.voted.any(axis=1) | rounds.after.voted.any(axis=1)]
    order = table["outcome"].map({BETTER: 0, WORSE: 2, TOO_FEW: 3}).fillna(1)
    table = table.assign(order=order).sort_values(
        ["order", "change", "source"], ascending=[True, False, True]
    )
    return table.drop(columns="order").reset_index(drop=True)


def confusion_changes(rounds: Rounds, decisions: Iterable[Decision] = ()) -> pd.DataFrame:
    """How often `true` is taken for `voted`: the first round's main confusions, and those `discussed`."""
    votes, raised = rounds.checks.votes, _raised(rounds, decisions)
    source, true, voted = np.array(list(raised), int).reshape(-1, 3).T
    classes = pd.Index(votes.classes, dtype="str")
    names = pd.DataFrame(
        {
            "source": pd.Index(votes.sources, dtype="str")[source],
            "true": classes[true],
            "voted": classes[voted],
            "discussed": np.array(list(raised.values()), bool),
        }
    )
    tables = rounds.before.table, rounds.after.table
    hits = np.array([each[source, true, voted] for each in tables])
    trials = np.array([each[source, true].sum(axis=1) for each in tables])
    changes, own = _changes(hits, trials, rounds.doubt[source])

    # A change that the colleagues show too, on the same items, is not the source's.
    theirs = [_colleagues_rates(each, source, true, voted) for each in (rounds.before, rounds.after)]
    _, beside = _changes(hits, trials, rounds.doubt[source], shared=theirs[1] - theirs[0])
    changes.insert(5, "outcome", _outcomes(own, beside, rise=WORSE))
    order = ["discussed", "source", "true", "voted"]
    return names.join(changes).sort_values(order, ascending=[False, True, True, True], ignore_index=True)


def headline(changes: pd.DataFrame) -> str:
    outcomes = changes["outcome"].replace(dict.fromkeys(MAYBE.values(), UNCLEAR))
    counts = outcomes.value_counts().reindex(OUTCOMES, fill_value=0)
    compared = counts.sum() - counts[TOO_FEW]
    if not compared:
        return "No source has enough checked votes in both rounds to compare."
    if compared == counts[UNCLEAR]:
        return "No source shows a clear change of its own."
    return (
        f"Of the sources with enough votes in both rounds, {counts[BETTER]:,} got better, "
        f"{counts[WORSE]:,} got worse and {counts[UNCLEAR]:,} showed no clear change."
    )


def team_move(changes: pd.DataFrame) -> str:
    """A sentence, if most sources' match rates clearly moved the same way. That is nobody's own doing."""
    compared = changes.dropna(subset="change")
    middle = compared["change"].median()
    if len(compared) < 2 or abs(middle) < TEAM_MOVE:
        return ""
    moved = compared["change_low"] > 0 if middle > 0 else compared["change_high"] < 0
    if moved.mean() <= 0.5:
        return ""
    way, why = (
        ("rose", "Better guidelines or easier") if middle > 0 else ("fell", "Unclear guidelines or harder")
    )
    size = f"{100 * abs(middle):.0f} points"
    return f"The whole team's match rate {way} by about {size}. {why} items would do that."


def most_telling(changes: pd.DataFrame, most: int) -> pd.Index:
    """The rows to draw, in their order: clear changes, and then the sources with the most votes."""
    weight = changes.assign(clear=changes["outcome"] != UNCLEAR)
    return weight.nlargest(most, ["clear", "checked_after"]).index.sort_values()


def _raised(rounds: Rounds, decisions: Iterable[Decision]) -> dict[tuple[int, int, int], bool]:
    """Each (source, true, voted) to follow up, and whether a meeting found such a vote wrong."""
    votes, inquiry = rounds.checks.votes, Inquiry(rounds.before)
    raised = {
        (source, *cell): False
        for source in np.flatnonzero(inquiry.judged & rounds.after.voted.any(axis=1)).tolist()
        for cell in main_confusions(inquiry, source)
    }
    for each in standing(decisions):
        is_here = each.source in votes.sources and {each.other, each.voted} <= {*votes.classes}
        if is_here and each.verdict == "wrong":
            cell = votes.classes.index(each.other), votes.classes.index(each.voted)
            raised[votes.sources.index(each.source), *cell] = True
    return raised


def _colleagues_rates(checks: Checks, source: Counts, true: Counts, voted: Counts) -> Floats:
    team = Inquiry(checks).team
    rows = [team.on_same_items(each)[row] for each, row in zip(source.tolist(), true, strict=True)]
    return np.array([row[cell] / max(row.sum(), 1) for row, cell in zip(rows, voted, strict=True)])


def _changes(
    hits: Floats | Counts, trials: Counts, doubt: Floats, shared: Floats | float = 0
) -> tuple[pd.DataFrame, Floats]:
    """From (2, rows) counts: the table, and in standard errors each change beyond what is `shared`.

    The interval is Newcombe's for a difference of shares, widened by `doubt`.
    """
    size = np.where(trials > 0, trials, np.nan)
    rate = hits / size
    low, high = wilson(rate, size)
    below, above = rate - low, high - rate
    change = np.where(trials.min(axis=0) >= ENOUGH_ITEMS, rate[1] - rate[0], np.nan)
    down, up = np.hypot(below[1], above[0]), np.hypot(above[1], below[0])
    table = pd.DataFrame(
        {
            "before": rate[0],
            "after": rate[1],
            "change": change,
            "change_low": (change - down - doubt).clip(-1),
            "change_high": (change + up + doubt).clip(max=1),
            "checked_before": trials[0],
            "checked_after": trials[1],
        }
    )
    own = change - shared
    error = np.where(own > 0, down, up).clip(1e-12) / Z
    return table, np.sign(own) * (np.abs(own) - doubt).clip(0) / error


def _outcomes(own: Floats, beside: Floats, rise: str) -> np.ndarray:
    """From two measures of each change, in standard errors. Both must show it, and the weaker one counts.

    Among many sources, a tenth of the intervals would miss zero by luck. So "clear" asks for more.
    """
    compared = ~np.isnan(own)
    strength = np.where(own * beside > 0, np.minimum(np.abs(own), np.abs(beside)), 0)
    by_luck = np.ones(len(own))
    by_luck[compared] = holm(2 * ndtr(-strength[compared]))
    fall = WORSE if rise == BETTER else BETTER
    clear, marginal = np.where(own > 0, rise, fall), np.where(own > 0, MAYBE[rise], MAYBE[fall])
    return np.select(
        [~compared, by_luck < FALSE_ALARMS, by_luck < MARGINAL_ALARMS], [TOO_FEW, clear, marginal], UNCLEAR
    )
