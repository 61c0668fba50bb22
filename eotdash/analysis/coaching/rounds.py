"""Did it help? Each source in two rounds, by the share of its checked votes that match the other sources."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from eotdash.analysis.coaching.decisions import Decision, standing
from eotdash.analysis.coaching.feedback import FEWEST_ITEMS
from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.review import Review
from eotdash.arrays import Counts, Floats
from eotdash.errors import InputError
from eotdash.readers.batches import in_round
from eotdash.tally.binomial import Z, wilson
from eotdash.votes import Votes

BETTER, WORSE, UNCLEAR, TOO_FEW = OUTCOMES = ("better", "worse", "no clear change", "too few votes")
MAYBE = {BETTER: "marginally better", WORSE: "marginally worse"}
FALSE_ALARMS = 0.02
"""The chance that a table calls anyone's change clear when nobody has changed."""
MARGINAL_ALARMS = 0.1


@dataclass(frozen=True, eq=False)
class Rounds:
    before: Checks
    after: Checks

    @classmethod
    def of_batches(cls, checks: Checks, first: str, second: str) -> Self:
        """Each is a round or a batch, as `round_names` gives them."""
        batches = [np.flatnonzero(in_round(checks.votes.batches, name)) for name in (first, second)]
        if np.isin(batches[0], batches[1]).any():
            raise InputError("Choose two different batches.")
        return cls(*(checks.select(np.isin(checks.votes.batch, codes)) for codes in batches))

    @classmethod
    def around(cls, checks: Checks, day: date) -> Self:
        """The day itself, in UTC, belongs to the second round. A vote with no time is in neither."""
        time, start = checks.votes.time, np.datetime64(day)
        return cls(checks.select(time < start), checks.select(time >= start))


def date_span(votes: Votes) -> tuple[date, date, date] | None:
    """The first, the likeliest and the last day on which a second round can start. None without two days."""
    days = np.unique(votes.time[~np.isnat(votes.time)].astype("datetime64[D]"))
    if len(days) < 2:
        return None
    gaps = np.diff(days).astype(int)
    longest = np.flatnonzero(gaps == gaps.max())
    return (
        (days[0] + np.timedelta64(1, "D")).item(),
        days[longest[len(longest) // 2] + 1].item(),
        days[-1].item(),
    )


def source_changes(rounds: Rounds) -> pd.DataFrame:
    """One row per source that voted in either round, the largest clear gain first."""
    tables = rounds.before.table, rounds.after.table
    table = _changes(
        np.array([(each * rounds.before.votes.question.match).sum(axis=(1, 2)) for each in tables]),
        np.array([each.sum(axis=(1, 2)) for each in tables]),
        _doubt(rounds),
        rise=BETTER,
    )
    table.insert(0, "source", pd.Index(rounds.before.votes.sources, dtype="str"))
    table = table[rounds.before.voted.any(axis=1) | rounds.after.voted.any(axis=1)]
    order = table["outcome"].map({BETTER: 0, WORSE: 2, TOO_FEW: 3}).fillna(1)
    ordered = table.assign(order=order).sort_values(
        ["order", "change", "source"], ascending=[True, False, True]
    )
    return ordered.drop(columns="order").reset_index(drop=True)


def confusion_changes(rounds: Rounds, decisions: Iterable[Decision] = ()) -> pd.DataFrame:
    """How often `true` is taken for `voted`: the first round's main confusions, and those `discussed`."""
    before, votes = rounds.before, rounds.before.votes
    review = Review(before)
    raised = {
        (source, *cell): False
        for source in np.flatnonzero(review.judged & rounds.after.voted.any(axis=1)).tolist()
        for cell in review.main_confusions(source)
    }
    for each in standing(decisions):
        found = each.source in votes.sources and {each.other, each.voted} <= {*votes.classes}
        if found and each.verdict == "wrong":
            cell = votes.classes.index(each.other), votes.classes.index(each.voted)
            raised[votes.sources.index(each.source), *cell] = True
    source, true, voted = np.array(list(raised), int).reshape(-1, 3).T
    tables = before.table, rounds.after.table
    classes = pd.Index(votes.classes, dtype="str")
    names = pd.DataFrame(
        {
            "source": pd.Index(votes.sources, dtype="str")[source],
            "true": classes[true],
            "voted": classes[voted],
            "discussed": np.array(list(raised.values()), bool),
        }
    )
    changes = _changes(
        np.array([each[source, true, voted] for each in tables]),
        np.array([each[source, true].sum(axis=1) for each in tables]),
        _doubt(rounds)[source],
        rise=WORSE,
    )
    order = ["discussed", "source", "true", "voted"]
    return names.join(changes).sort_values(order, ascending=[False, True, True, True], ignore_index=True)


def headline(changes: pd.DataFrame) -> str:
    counts = (
        changes["outcome"]
        .replace(dict.fromkeys(MAYBE.values(), UNCLEAR))
        .value_counts()
        .reindex(OUTCOMES, fill_value=0)
    )
    compared = counts.sum() - counts[TOO_FEW]
    if not compared:
        return "No source has enough checked votes in both rounds to compare."
    if compared == counts[UNCLEAR]:
        return "No source's match rate shows a clear change."
    return (
        f"Of the sources with enough votes in both rounds, {counts[BETTER]:,} got better, "
        f"{counts[WORSE]:,} got worse and {counts[UNCLEAR]:,} showed no clear change."
    )


def most_telling(changes: pd.DataFrame, most: int) -> pd.Index:
    """The rows to draw, in their order: clear changes, and then the sources with the most votes."""
    weight = changes.assign(clear=changes["outcome"] != UNCLEAR)
    return weight.nlargest(most, ["clear", "checked_after"]).index.sort_values()


def _doubt(rounds: Rounds) -> Floats:
    """(L,) How much surer the others are in one round: a source's figure can move that far by itself."""
    sureness = [
        np.bincount(each.votes.source, each.sureness * each.checked, len(each.votes.sources))
        / np.maximum(np.bincount(each.votes.source, each.checked, len(each.votes.sources)), 1)
        for each in (rounds.before, rounds.after)
    ]
    return np.abs(sureness[1] - sureness[0])


def _holm(p_values: Floats) -> Floats:
    """Holm's correction, which bounds the chance of naming even one source wrongly."""
    order, adjusted = np.argsort(p_values), np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted


def _changes(hits: Floats, trials: Counts, doubt: Floats, rise: str) -> pd.DataFrame:
    """From (2, rows) counts. The interval is Newcombe's for a difference of shares, widened by `doubt`."""
    enough = trials.min(axis=0) >= FEWEST_ITEMS
    n = np.where(trials > 0, trials, np.nan)
    rate = hits / n
    low, high = wilson(rate, n)
    below, above = rate - low, high - rate
    change = np.where(enough, rate[1] - rate[0], np.nan)
    down, up = np.hypot(below[1], above[0]), np.hypot(above[1], below[0])

    # Among many sources, a tenth of the intervals would miss zero by luck. So "clear" asks for more.
    strength = Z * (np.abs(change) - doubt).clip(0) / np.where(change > 0, down, up).clip(1e-12)
    by_luck = np.ones(len(change))
    by_luck[enough] = _holm(2 * ndtr(-strength[enough]))
    fall = WORSE if rise == BETTER else BETTER
    return pd.DataFrame(
        {
            "before": rate[0],
            "after": rate[1],
            "change": change,
            "change_low": (change - down - doubt).clip(-1),
            "change_high": (change + up + doubt).clip(max=1),
            "outcome": np.select(
                [~enough, by_luck < FALSE_ALARMS, by_luck < MARGINAL_ALARMS],
                [TOO_FEW, np.where(change > 0, rise, fall), np.where(change > 0, MAYBE[rise], MAYBE[fall])],
                UNCLEAR,
            ),
            "checked_before": trials[0],
            "checked_after": trials[1],
        }
    )
