"""Is the consensus right? Let me label a few, and settle the disputes."""

import streamlit as st

from eotdash.ui.results import check
from eotdash.ui.shell.session import require_fit

header = st.container(horizontal=True, vertical_alignment="center")
header.title("Check")
# An alert above the item would push the buttons away from under the pointer. The side panel has it.
shown = require_fit(alerts=False)
with header:
    random = check.choose_task()

item, effect = st.columns([3, 2], gap="large")
with item:
    check.show_item(shown, random)
with effect:
    check.show_effect(shown)
check.show_sheet(shown)
