"""The live what-if: choosing whom to drop, or a plan, and what comes of it."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.plans.offers import Offers
from eotdash.analysis.plans.prices import has_prices, prices_of, unpriced
from eotdash.analysis.sources.what_if import Outcome, Pruner
from eotdash.reports import known
from eotdash.reports.plans import money
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.results import plans
from eotdash.ui.widgets.text import code_list, markdown
from eotdash.votes import UNKNOWN
from eotdash.wording import count

_WORST, _WEAKER = "Drop the worst", "Drop the weaker"
_BY_HAND, _BY_GROUP = "Choose by hand", "Drop a group"
_TILE = 150
"""Its width in pixels. Three fit beside the chart."""


class WhatIf(NamedTuple):
    """What the user is trying: to drop some sources, or else a plan."""

    dropped: list[str]
    plan: int | None = None
    """Its row."""


def choose(
    diagnosis: Diagnosis, offers: Offers | None, rules: Sequence[str] | None, plans_lead: bool
) -> WhatIf:
    """The user's choice. It opens at what the page's headline is about: a plan, if `plans_lead`.

    `rules` has the sources in the order of their table, if they are rules.
    """
    pruner, suggested = diagnosis.pruner, diagnosis.suggestion.sources
    ways = _ways(diagnosis) if rules is None else [_BY_HAND]
    if offers and plans_lead:
        ways.insert(0, plans.A_PLAN)
    elif offers:
        ways.append(plans.A_PLAN)
    key = f"pruning {hash((pruner.order, suggested, *ways))}"
    with st.container(gap="xsmall"):
        how = ways[0] if len(ways) == 1 else _choose_way(ways, f"{key} way")
        if how == _WORST:
            most = len(pruner.curve) - 1
            number = st.slider(
                "Sources to drop", 0, most, len(suggested), key=f"{key} number", persist_state="session"
            )
            return WhatIf(list(pruner.order[:number]))
        if how == _WEAKER:
            return WhatIf(list(diagnosis.prunable_weaker))
        if how == _BY_GROUP:
            return WhatIf(_choose_groups(pruner, f"{key} groups"))
        if offers and how == plans.A_PLAN:
            return WhatIf([], plans.choose_plan(offers))
        if rules is not None:
            return WhatIf(_choose_by_hand(pruner, "Rules to drop", rules, 0))
        label = "Sources to drop" if diagnosis.divided else "Sources to drop, worst first"
        return WhatIf(_choose_by_hand(pruner, label, pruner.order, st.session_state.get(f"{key} number", 0)))


def _ways(diagnosis: Diagnosis) -> list[str]:
    pruner, weaker, ways = diagnosis.pruner, diagnosis.prunable_weaker, []
    if not diagnosis.divided:
        if len(pruner.curve) > 1:
            ways.append(_WORST)
        # In a small team the clearly weaker are simply the worst, which the slider drops.
        if set(weaker) != set(pruner.order[: len(weaker)]):
            ways.append(_WEAKER)
    ways.append(_BY_HAND)
    if pruner.votes.roster.groups:
        ways.append(_BY_GROUP)
    return ways


def _choose_way(ways: list[str], key: str) -> str | None:
    if plans.was_clicked():
        st.session_state[key] = plans.A_PLAN
    st.session_state.setdefault(key, ways[0])
    return st.segmented_control(
        "How to choose",
        ways,
        required=True,
        key=key,
        label_visibility="collapsed",
        wrap=True,
        persist_state="session",
    )


def _choose_groups(pruner: Pruner, key: str) -> list[str]:
    group_of = pruner.votes.roster.groups
    groups = sorted(set(group_of.values()))
    chosen = st.multiselect("Groups to drop", groups, key=key, placeholder="None", select_all=False)
    return [name for name, group in group_of.items() if group in chosen]


def _choose_by_hand(pruner: Pruner, label: str, order: Sequence[str], start: int) -> list[str]:
    """It opens with the first `start` of `order` chosen."""
    return st.multiselect(
        label,
        list(dict.fromkeys([*order, *pruner.votes.sources])),
        order[:start],
        key=f"pruning names {hash((pruner.order, pruner.votes.sources))} {start}",
        placeholder="None",
        select_all=False,
        persist_state="session",
    )


def show_outcome(diagnosis: Diagnosis, dropped: list[str], after: Outcome) -> None:
    pruner, roster = diagnosis.pruner, diagnosis.votes.roster
    before, stick = pruner.outcome([]), Yardstick(pruner.votes)
    who = f"of this fit's {count(len(pruner.votes.sources), 'source')}"
    if dropped:
        who = f"without {code_list(dropped, 3)}"
    st.markdown(f"**{stick.baseline.capitalize()} {who}**")
    is_priced = has_prices(roster) and not unpriced(roster)
    prices = prices_of(roster) if is_priced else (1.0,) * len(pruner.votes.sources)
    with st.container(horizontal=True):
        _accuracy_tile(stick, after.accuracy, after.accuracy - before.accuracy if dropped else None)
        _price_tile(pruner.price(dropped, prices), pruner.price([], prices), is_priced)
        if dropped:
            _count_tile("Labels changed", after.changed)
        _change_tile("Ties", after.ties, before.ties)
        _change_tile("Items with no vote", after.no_votes, before.no_votes)
    if after.gain and dropped:
        st.markdown(markdown(known.gain(after.gain, stick, f"{stick.baseline} without them", "with them")))


def show_plan(offers: Offers, row: int) -> None:
    stick, is_today = Yardstick(offers.trial.votes), row == offers.today
    labels, todays = offers.codes(row), offers.codes(offers.today)
    with st.container(horizontal=True):
        _accuracy_tile(stick, offers.closeness.value[row], None if is_today else offers.gain(row)[0])
        _price_tile(offers.price[row], offers.price[offers.today], offers.is_priced)
        if not is_today:
            _count_tile("Labels changed", int((labels != todays).sum()))
        _change_tile("Items with no label", int((labels == UNKNOWN).sum()), int((todays == UNKNOWN).sum()))


def _accuracy_tile(stick: Yardstick, level: float, change: float | None) -> None:
    gain = None if change is None else f"{stick.gain(change)} {stick.unit}"
    st.metric(f"Estimated {stick.name}", stick.level(level), gain, width=_TILE)


def _price_tile(now: float, was: float, is_priced: bool) -> None:
    change = f"{now / was - 1:+.0%}" if now != was else None
    if is_priced:
        st.metric("Price per 1,000 items", money(1000 * now), change, "inverse", width=_TILE)
    else:
        st.metric("Votes per item", f"{now:,.1f}", change, "inverse", width=_TILE)


def _count_tile(label: str, number: int) -> None:
    st.metric(label, f"{number:,}", width=_TILE)


def _change_tile(label: str, now: int, was: int) -> None:
    """A count that the choice has changed. One that it leaves alone is not shown."""
    if now != was:
        st.metric(label, f"{now:,}", f"{now - was:+,}", "inverse", width=_TILE)
