"""The price of a vote by each source: typed into a table, or read from a file."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from eotdash.analysis.plans.prices import has_prices, unpriced
from eotdash.errors import InputError
from eotdash.readers.open.files import open_side_file
from eotdash.readers.prices import read_prices
from eotdash.reports.plans import calls_for_plans
from eotdash.ui.results.plans import asked_for
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.text import markdown
from eotdash.votes import Roster


def show_prices(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    roster = diagnosis.votes.roster
    is_wanted = calls_for_plans(diagnosis)
    if not is_wanted:
        is_wanted = st.toggle("Look for a cheaper way", key=asked_for(shown), persist_state="session")
    if not is_wanted:
        return
    expander = st.expander(
        "Prices", bool(unpriced(roster)), icon=":material/payments:", key="prices", on_change="rerun"
    )
    if expander.open:
        with expander:
            _show_form(shown, roster.only(~roster.in_reference))


def _show_form(shown: ShownFit, hired: Roster) -> None:
    st.caption(
        "What one vote by each source is paid, in any currency. With no prices, all votes count alike."
    )
    prices = pd.array([source.price for source in hired.members], "float")
    config = {
        "source": st.column_config.TextColumn("Source", disabled=True),
        "price": st.column_config.NumberColumn("Price per vote", format="plain", step=1e-10),
    }
    with st.form(f"prices {shown.project.id} {hash(hired)}", border=False):
        left, right = st.columns(2)
        table = pd.DataFrame({"source": hired.names, "price": prices})
        typed = left.data_editor(table, hide_index=True, column_config=config, placeholder="")
        for_the_rest = right.number_input("For those left empty", min_value=0.0, value=None, format="%g")
        file = right.file_uploader("Or a file with `source,price`")
        is_saved = right.form_submit_button("Save the prices", type="primary")
    if has_prices(hired) and st.button("Remove the prices"):
        _save(shown, dict.fromkeys(hired.ids))
    if not is_saved:
        return
    given = typed.set_index("source")["price"]
    if for_the_rest is not None:
        given = given.fillna(for_the_rest)
    try:
        checked = _checked(hired, given.dropna().to_dict(), (file.name, file.getvalue()) if file else None)
    except InputError as problem:
        st.error(markdown(problem.message), icon=":material/error:")
    else:
        _save(shown, dict(zip(hired.ids, checked.values(), strict=True)))


def _checked(hired: Roster, typed: Mapping[str, float], file: tuple[str, bytes] | None) -> dict[str, float]:
    """A file's prices hold over those in the table."""
    blank = hired.with_prices(dict.fromkeys(hired.names))
    if file is None:
        return read_prices(typed, blank)
    usable = {name: price for name, price in typed.items() if price >= 0}
    return read_prices(open_side_file(file), blank.with_prices(usable))


def _save(shown: ShownFit, by_id: Mapping[str, float | None]) -> None:
    """For the open question alone, since another may take more or less work. No refit is needed."""

    def priced(roster: Roster) -> Roster:
        return roster.with_prices({each.name: by_id[each.id] for each in roster.members if each.id in by_id})

    shown.project.change_votes(lambda votes: votes.with_roster(priced(votes.roster)))
    st.rerun()
