"""How can a model learn from totals alone?"""

from eotdash.ui.learn import relaxed
from eotdash.ui.learn import relaxed_text as text
from eotdash.ui.learn.lesson import Lesson

lesson = Lesson("Relaxed supervision", "r", text.TABS, text.PRESETS)
lesson.equations.markdown(text.EQUATIONS)
if lesson.tab == text.AUDIT:
    relaxed.show_audit(lesson)
else:
    relaxed.show_tasks(lesson)
lesson.explain(text.QUESTION)
