"""What happens if I drop these?"""

import streamlit as st

from eotdash.ui.results import pruning
from eotdash.ui.results.rules import show_each_rule
from eotdash.ui.shell.session import require_fit

st.title("Pruning")
diagnosis = require_fit().diagnosis
pruner = diagnosis.pruner

# Among rules the ranking is a poor guide, so nothing there drops "the worst".
if rules := diagnosis.profiles.mostly_rules:
    listed = show_each_rule(diagnosis)
    st.subheader("Try dropping some")
    dropped = pruning.choose_by_hand(pruner, "Rules to drop", listed)
else:
    pruning.show_suggestion(diagnosis)
    dropped = pruning.choose_dropped(diagnosis)
outcome = pruner.outcome(dropped)
pruning.show_outcome(pruner, dropped, outcome)
if not rules and pruner.order and not diagnosis.divided:
    pruning.show_curve(diagnosis, dropped, outcome)
pruning.show_groups(diagnosis)
pruning.show_actions(diagnosis, dropped, outcome)
