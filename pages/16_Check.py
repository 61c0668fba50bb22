"""Which few items should I label myself?"""

import streamlit as st

from eotdash.ui.check.asking import choose_aim, show_item
from eotdash.ui.check.effect import show_effect
from eotdash.ui.check.sheets import show_sheet
from eotdash.ui.shell.session import require_fit

header = st.container(horizontal=True, vertical_alignment="bottom")
header.title("Check")
# An alert above the item would push the buttons away from under the pointer. The side panel has it.
shown = require_fit(alerts=False)
with header:
    aim = choose_aim(shown)

item, effect = st.columns([3, 2], gap="large")
with item:
    show_item(shown, aim)
with effect:
    show_effect(shown, aim)
show_sheet(shown, aim)
