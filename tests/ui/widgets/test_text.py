import re

from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.charts.theme import plotly_text
from eotdash.ui.widgets.text import code, code_list
from eotdash.wording import count


@settings(derandomize=True, deadline=None)
@given(st.text("`![]()*\\\n a"))
def test_a_name_never_closes_its_code_span(name):
    first, *inside, last = re.findall("`+", code(name))
    assert first == last
    assert first not in inside
    assert "\n" not in code(name)
    assert code(name).removeprefix(first).removesuffix(last).split() == name.split()


def test_lists_and_counts_read_as_prose():
    assert [code_list(list("abcd"[:n]), most=3) for n in (0, 1, 2, 4)] == [
        "",
        "`a`",
        "`a` and `b`",
        "`a`, `b`, `c` and 1 more",
    ]
    assert [count(1, "item"), count(1200, "class", "classes")] == ["1 item", "1,200 classes"]


def test_plotly_gets_no_markup():
    assert plotly_text("<b>&%{x}") == "&lt;b&gt;&amp;&#37;{x}"
