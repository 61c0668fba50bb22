"""What happens if I drop these?"""

import streamlit as st

from eotdash.analysis.sources.pruning import advise
from eotdash.analysis.sources.rules import mostly_rules
from eotdash.ui.results import pruning
from eotdash.ui.results.rules import show_each_rule
from eotdash.ui.shell.session import per_fit, require_fit

st.title("Pruning")
fit = require_fit()
pruner, suggestion = per_fit(advise)

# Among rules the ranking is a poor guide, so nothing there drops "the worst".
rules = per_fit(mostly_rules)
if rules:
    listed = show_each_rule(suggestion.why_none)
    st.subheader("Try dropping some")
    dropped = pruning.choose_by_hand(pruner, "Rules to drop", listed)
else:
    pruning.show_suggestion(pruner, suggestion)
    dropped = pruning.choose_dropped(pruner, suggestion.sources)
outcome = pruner.outcome(dropped)
pruning.show_outcome(pruner, dropped, outcome)
if not rules:
    pruning.show_curve(dropped, outcome)
pruning.show_actions(fit, dropped, outcome)
