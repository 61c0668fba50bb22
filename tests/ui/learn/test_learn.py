"""Each preset does what its explanation says, and any link opens."""

import re

import numpy as np
import pytest

from eotdash.learn.charts.transport import coupling
from eotdash.ui.learn import density_text, relaxed_text, simulation_text, transport_text
from tests.driving import press


def words(app):
    return " ".join(block.value for block in app.markdown)


def try_this(app, text, title):
    press(app, title)
    assert [box.value for box in app.info] == [next(p.outcome for p in text.PRESETS if p.title == title)]
    return words(app)


def finish(app, wait_until):
    wait_until(lambda: not app.run().get("progress"))
    assert not app.exception
    assert not app.error
    return words(app)


def test_transport_presets(open_page):
    app = open_page("transport")
    assert not app.info
    assert "costs **0.265**. The cheapest possible plan costs 0.265" in try_this(
        app, transport_text, "Cheapest plan"
    )
    assert "0.450 (independence). At λ = 10 it is **0.44" in try_this(app, transport_text, "Ignore the costs")
    assert re.search(
        r"Plain Sinkhorn \*\*breaks.*finds a cost of \*\*0.265", try_this(app, transport_text, "Break it")
    )
    assert "The blur raises the cost" in try_this(app, transport_text, "See the blur")
    assert "Start from exp" in try_this(app, transport_text, "Slow Sinkhorn")
    assert "**rows** now sum to y" in words(press(app, "One step"))
    assert "**columns** now sum to ν" in words(press(app, "One step"))
    app.number_input(key="t.AB").set_value(0.5).run()
    assert not app.info


def test_density_presets(open_page):
    def first_vote():
        return int(re.search(r"votes `A` \*\*(\d+)%", words(app))[1])

    app = open_page("density")
    try_this(app, density_text, "Cool it down")
    assert first_vote() > 90
    assert "makes 28% of the picture flat" in try_this(app, density_text, "Flat region")
    assert first_vote() == pytest.approx(65, abs=3)
    app.slider(key="d.psi").set_value(0.5).run()
    assert first_vote() == 33
    try_this(app, density_text, "Ambiguous item")
    assert first_vote() == pytest.approx(70, abs=3)
    app.select_slider(key="d.lam").set_value(10.0).run()
    assert first_vote() > 85
    assert "**0.05**. Without the normaliser it infers **1.00**" in try_this(
        app, density_text, "Drop the normaliser"
    )


def test_relaxed_presets(open_page, wait_until):
    app = open_page("relaxed_supervision", **{"r.tab": relaxed_text.AUDIT})
    for title, least, most in (("Identical totals", 0.124, 1), ("A varying mix", 0, 0.05)):
        adapt, squares = map(float, re.findall(r"\*\*(0\.\d+)\*\*", try_this(app, relaxed_text, title)))
        assert least < squares < most
        assert adapt > max(least, squares / 2)
    try_this(app, relaxed_text, "A well-tuned β")
    adapt, fixed = re.search(
        r"100%\*\* of the words in (\S+) draws. FIXED 0.5 did as well in (\S+)\.", finish(app, wait_until)
    ).groups()
    assert int(fixed.replace(",", "")) < int(adapt.replace(",", ""))


def test_a_failed_simulation_says_so_and_opens_as_a_project_whose_costs_density_draws(
    open_page, wait_until, shelf
):
    app = open_page("simulation")
    assert "Press Run" in words(app)
    try_this(app, simulation_text, "A bad majority")
    assert "The model **fails** here" in finish(app, wait_until)
    assert "Paper's accuracy" not in app.table[0].value
    press(app, "Open as a project")
    (project,) = shelf.projects()
    assert project.settings().temperature == 0.25
    assert len(project.diagnosis(project.shown_fit()).votes.sources) == 12

    app = open_page("density", **{"d.tab": density_text.TO_A_VOTE, "d.source": "bad 1", "d.y": "1"})
    assert int(re.search(r"votes `A` \*\*(\d+)%", words(app))[1]) == pytest.approx(76, abs=5)


@pytest.mark.parametrize("junk", ["nan", "-inf", "![](x)", "0.37"])
@pytest.mark.parametrize(
    ("page", "prefix", "text", "tab"),
    [
        ("transport", "t", transport_text, transport_text.COUPLING),
        ("density", "d", density_text, density_text.TO_A_VOTE),
        ("simulation", "s", simulation_text, ""),
        ("relaxed_supervision", "r", relaxed_text, relaxed_text.AUDIT),
    ],
)
def test_a_mangled_link_opens(open_page, page, prefix, text, tab, junk):
    app = open_page(page, **({f"{prefix}.{name}": junk for name in text.DEFAULTS} | {f"{prefix}.tab": tab}))
    assert not app.exception
    assert not any("fault of its own" in box.value for box in app.error)
    assert app.error or app.get("plotly_chart")
    assert not re.search(r"\bnan\b", words(app))


@pytest.mark.parametrize(
    ("page", "query", "message"),
    [
        ("transport", {"t.yA": "0", "t.yB": "0", "t.yC": "0"}, "need some mass"),
        ("density", {"d.C00": "0", "d.C01": "0", "d.C02": "0"}, "needs a value above 0"),
        ("simulation", {"s.good": "0", "s.bad": "0"}, "at least one"),
    ],
)
def test_an_impossible_state_is_explained_and_can_be_edited(open_page, page, query, message):
    app = open_page(page, **query)
    assert message in app.error[0].value
    assert set(query) <= {widget.key for widget in [*app.number_input, *app.slider]}


def test_a_coupling_keeps_rows_whose_names_look_alike():
    figure = coupling(np.full((2, 2), 0.25), "", ["same", "same"], ["same", "same"])
    assert len(set(figure.data[0].x)) == len(set(figure.data[0].y)) == 2


def test_a_run_is_cancelled_only_when_the_last_tab_leaves_it(open_page, monkeypatch):
    cancelled = []
    monkeypatch.setattr("eotdash.ui.shell.jobs.cancel", cancelled.append)
    tabs = open_page("simulation"), open_page("simulation")
    for left, tab in enumerate(tabs):
        tab.slider(key="s.seed").set_value(3).run()
        assert len(cancelled) == left
