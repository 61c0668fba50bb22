"""Who is good, who is bad, how sure are we, and what do I do next?"""

from eotdash.ui.results.health import show_health
from eotdash.ui.results.questions import title_or_overview
from eotdash.ui.shell.session import require_fit

title_or_overview("Health")
show_health(require_fit())
