"""The plans on Pruning: the suggestion, the chart, and the chosen plan's rule."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.plans.offers import TOLERANCE, Offers, offers_at
from eotdash.analysis.plans.prices import unpriced
from eotdash.charts import plans as charts
from eotdash.charts.theme import Spec
from eotdash.message import Message
from eotdash.reports import plans as sentences
from eotdash.reports.plan_words import plan_rule
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown

A_PLAN = "Try a plan"
"""The what-if's way of choosing that shows a plan."""
MOST_NAMED = 12
"""The page's rule names so many sources, and its download all."""
_CLICKED, _TOLERANCE = "plan clicked", "plan tolerance"


def asked_for(shown: ShownFit) -> str:
    """The key of the switch by which a user asks for plans that the votes don't call for."""
    return f"compare plans {shown.project.id}"


def offers_on_show(shown: ShownFit) -> Offers | None:
    diagnosis = shown.diagnosis
    if not (sentences.calls_for_plans(diagnosis) or st.session_state.get(asked_for(shown))):
        return None
    if missing := unpriced(diagnosis.votes.roster):
        said = "There is no price for {sources}, so no plan can be priced. Fill it in under Prices, below."
        st.warning(markdown(Message(said, sources=missing)), icon=":material/payments:")
        return None
    offers = offers_at(diagnosis)
    if len(offers.plans) == 1:
        st.caption(markdown(sentences.headline(offers)))
        return None
    return offers


def show_finding(offers: Offers) -> None:
    headline, *rest = map(markdown, sentences.finding(offers, _tolerance()))
    st.markdown(f"#### {headline}")
    if offers.are_separated(_tolerance()) or offers.trial.diagnosis.truth.told.all():
        st.markdown(" ".join(rest))
        return
    words, button = st.columns([4, 1], vertical_alignment="center")
    words.markdown(" ".join(rest))
    if button.button("Check some items", icon=":material/fact_check:", key="check plans"):
        go_to("check")


def was_clicked() -> bool:
    """Whether a plan has just been clicked on the chart."""
    return bool(st.session_state.pop(_CLICKED, False))


def choose_plan(offers: Offers) -> int:
    names, key = _table(offers, _tolerance())["plan"], _picker(offers)
    st.session_state.setdefault(key, offers.suggested(_tolerance()))
    return st.selectbox("Plan", range(len(names)), format_func=lambda row: f"{row}. {names[row]}", key=key)


def show_chart(offers: Offers, row: int | None) -> None:
    key = f"chart of {_picker(offers)} {row}"
    st.vega_lite_chart(
        charts.with_plan(offers.trial.diagnosis.once(_chart, offers, _tolerance()), row),
        key=key,
        on_select=partial(_click, key, _picker(offers)),
        alt="Each plan's accuracy against its price, with its interval",
    )
    st.caption(
        "Click a plan to try it. The 90% intervals mostly move together, so their overlap says little."
    )


def show_rule(offers: Offers, row: int) -> None:
    """How to follow the plan in this row."""
    if row == offers.today:
        return
    suggested = offers.suggested(_tolerance())
    title = "The suggested plan" if row == suggested else "This plan"
    st.markdown(f"**{title}.** {markdown(plan_rule(offers.plans[row], offers.trial, MOST_NAMED))}")
    if row != suggested:
        st.markdown(markdown(sentences.against_today(offers, row)))
    with st.container(horizontal=True):
        csv_button("Download its labels", lambda: offers.labels(row).reset_index(), "plan-labels.csv")
        csv_button("Download whom it keeps", lambda: offers.whom_to_keep(row), "plan-sources.csv")


def show_table(offers: Offers, with_finding: bool) -> None:
    stick, tolerance = Yardstick(offers.trial.votes), _tolerance()
    st.subheader("All the plans", anchor=False)
    if with_finding:
        st.markdown(" ".join(map(markdown, sentences.finding(offers, tolerance))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit = "hundredths of a grade" if offers.trial.votes.question.ordered else "points"
        st.session_state.setdefault(_TOLERANCE, 100 * TOLERANCE)
        st.number_input(
            f"Tolerance, in {unit}",
            0.0,
            50.0,
            step=0.5,
            format="%.1f",
            key=_TOLERANCE,
            help="The cheapest plan that is so near the best is suggested.",
            width=240,
            persist_state="session",
        )
        csv_button("Download the plans", lambda: sentences.plan_table(offers, tolerance), "plans.csv")
    plans = _table(offers, tolerance)
    shown = pd.DataFrame(
        {
            "Note": plans["role"].replace([charts.OTHER, charts.TRADE_OFF], ""),
            "Plan": plans["plan"],
            _price_title(offers): plans["price"].map(sentences.money),
            stick.name.capitalize(): [format(value, stick.form) for value in plans["value"]],
            "90% interval": [
                f"{each.low:{stick.form}} to {each.high:{stick.form}}" for each in plans.itertuples()
            ],
        }
    )
    st.dataframe(shown, alt="Each plan")


def _tolerance() -> float:
    return float(st.session_state.get(_TOLERANCE, 100 * TOLERANCE)) / 100


def _picker(offers: Offers) -> str:
    """The key of the box of plans. It starts afresh when another plan is suggested."""
    return f"plan {hash(offers.plans)} {offers.suggested(_tolerance())}"


def _click(chart: str, picker: str) -> None:
    if picked := st.session_state[chart]["selection"].get(charts.PICK):
        st.session_state[picker], st.session_state[_CLICKED] = int(picked[0]["row"]), True


def _price_title(offers: Offers) -> str:
    return "Price per 1,000 items" if offers.is_priced else "Votes per item"


def _table(offers: Offers, tolerance: float) -> pd.DataFrame:
    return offers.trial.diagnosis.once(_drawn_table, offers, tolerance)


def _drawn_table(diagnosis: Diagnosis, offers: Offers, tolerance: float) -> pd.DataFrame:
    """What `plan_chart` takes."""
    table = sentences.plan_table(offers, tolerance)
    figure = "error" if diagnosis.votes.question.ordered else "accuracy"
    is_suggested = table["suggested"] & (table.index != offers.today)
    roles = is_suggested, table.index == offers.today, offers.is_best_at_its_price
    return pd.DataFrame(
        {
            "row": table.index,
            "plan": table["plan"],
            "price": table["price"] * (1000 if offers.is_priced else 1),
            "value": table[figure],
            "low": table[f"{figure}_low"],
            "high": table[f"{figure}_high"],
            "role": np.select(roles, [charts.SUGGESTED, charts.TODAY, charts.TRADE_OFF], charts.OTHER),
            "is_joined": offers.is_best_at_its_price,
        }
    )


def _chart(diagnosis: Diagnosis, offers: Offers, tolerance: float) -> Spec:
    stick = Yardstick(diagnosis.votes)
    titles = _price_title(offers), f"Estimated {stick.name}"
    span = abs(stick.figure(1.0) - stick.figure(0.0))
    return charts.plan_chart(_table(offers, tolerance), titles, stick.form, span)
