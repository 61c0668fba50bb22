"""Each preset does what its explanation says, each exercise's answer is on show, and any link opens."""

import json
import math
import re
from itertools import cycle
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from eotdash.learn.charts.transport import coupling
from eotdash.ui.learn import density_text, relaxed_text, simulation_text, transport_text
from eotdash.workspace.archive import import_project
from tests.driving import press, said

MANUAL = (Path(__file__).parents[3] / "docs/teaching.md").read_text(encoding="utf-8")
EXERCISES = re.findall(r"^\| (\d) \| (.*?) \| `/(\w+)\??(.*?)` \|", MANUAL, re.M)
ENTROPY = -(0.1 * math.log(0.1) + 0.9 * math.log(0.45))
BY_HAND = {
    "1": f"{0.55 * 0.3 + 0.1:.3f} and {0.5 * 0.675 + 0.3 * 0.225 + 0.2 * 0.225:.3f}",
    "2": f"{0.5 / (1 + math.exp(-1.5) + math.exp(-5)):.2f}",
    "3": f"{0.1 / ENTROPY:.3f} and {0.45 / ENTROPY:.3f}",
    "4": f"{1 - 1 / 3.2 + 1 / math.expm1(3.2):.0%}",
    "5": f"{math.log(50) / 20:.3f}",
    "6": f"{0.35 * 0.4 / 0.65:.2f}",
}
CELLS = {"2": (0, 0), "6": (0, 2)}
"""The answers that are read from the first plan drawn."""
RESULTS = {}


def words(app):
    return " ".join(block.value for block in app.markdown)


def first_plan(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)["data"][0]["text"]


def first_vote(app):
    return int(re.search(r"votes `.*?` \*\*(\d+)%", words(app))[1])


def try_this(app, text, title):
    press(app, title)
    assert [box.value for box in app.info] == [next(p.outcome for p in text.PRESETS if p.title == title)]
    return words(app)


def slide(app, key, value):
    return app.select_slider(key=key).set_value(value).run()


def finish(app, wait_until):
    wait_until(lambda: not app.get("progress") or not app.run().get("progress"))
    assert not app.exception
    assert not app.error
    return words(app)


@pytest.fixture
def inline_jobs(monkeypatch):
    """Each job runs here, and once, which spares a worker. The Simulation's test has a real one."""

    def run_for(page, job, args, *rest, **options):
        if repr(args) not in RESULTS:
            RESULTS[repr(args)] = job(*args)
        return RESULTS[repr(args)]

    monkeypatch.setattr("eotdash.ui.learn.relaxed.run_for", run_for)


@pytest.mark.usefixtures("inline_jobs")
@pytest.mark.parametrize("number", BY_HAND)
def test_an_exercise_s_answer_is_right_and_on_the_page(open_page, number):
    ((answer, page, query),) = [row[1:] for row in EXERCISES if row[0] == number]
    assert len(EXERCISES) == len(BY_HAND)
    assert answer == BY_HAND[number]
    app = open_page(page, **dict(parse_qsl(query)))
    if number in CELLS:
        row, column = CELLS[number]
        assert first_plan(app)[row][column] == answer
    else:
        assert set(answer.split(" and ")) <= set(re.findall(r"\d+(?:\.\d+|%)", words(app)))


def test_transport_presets(open_page):
    def routes():
        return sum(cell != "0.00" for row in first_plan(app) for cell in row)

    app = open_page("transport")
    assert "costs **0.265**. The cheapest plan costs 0.265" in try_this(app, transport_text, "Cheapest plan")
    assert routes() == 5
    assert "0.450 (independent). Here it is **0.44" in try_this(app, transport_text, "Ignore the costs")
    try_this(app, transport_text, "Tied costs")
    assert routes() == 6
    assert re.search(r"breaks down.*\n.*cost of \*\*0.265", try_this(app, transport_text, "Break it"))
    assert "The blur raises the cost" in try_this(app, transport_text, "See the blur")
    assert not app.number_input
    assert "Start from exp" in try_this(app, transport_text, "Slow Sinkhorn")
    assert "**rows** now sum to y" in words(press(app, "One step"))
    assert "**columns** now sum to ν" in words(press(app, "One step"))
    assert "**rows** now sum to y" in words(press(app, "Play"))
    assert "Pause" in [button.label for button in app.button]
    app.number_input(key="t.AB").set_value(0.5).run()
    assert app.info[0].value == transport_text.QUESTION


def test_density_presets(open_page):
    app = open_page("density")
    try_this(app, density_text, "Cool it down")
    assert first_vote(app) > 90
    assert first_vote(slide(app, "d.T", 1.0)) < 40
    try_this(app, density_text, "Flat region")
    assert first_vote(slide(app, "d.T", 0.01)) == pytest.approx(65, abs=3)
    try_this(app, density_text, "Ambiguous item")
    assert first_vote(app) == pytest.approx(70, abs=3)
    assert first_vote(slide(app, "d.lam", 10.0)) > 85
    shown = try_this(app, density_text, "Drop the normaliser")
    assert "**0.05**. Without the normaliser it infers **1.00**" in shown


def test_the_flat_region_grows_between_the_values_that_the_page_states(open_page):
    app = open_page("density", **{"d.tab": density_text.TO_A_VOTE})
    shown = [words(slide(app, "d.psi", psi)) for psi in (0.1, 0.11, 0.47, 0.48)]
    covered = [re.search(r"now covers \*\*(.*?)%", text)[1] for text in shown]
    assert covered == ["0", "under 1", "98", "100"]


@pytest.mark.usefixtures("inline_jobs")
def test_relaxed_presets(open_page):
    app = open_page("relaxed_supervision", **{"r.tab": relaxed_text.AUDIT, "r.batches": "10"})
    for title, least, most in (("Identical totals", 0.124, 1), ("A varying mix", 0, 0.05)):
        adapt, squares = map(float, re.findall(r"\*\*(0\.\d+)\*\*", try_this(app, relaxed_text, title)))
        assert least < squares < most
        assert adapt > max(least, squares / 2)
    shown = try_this(app, relaxed_text, "A well-tuned β").replace(",", "")
    adapt, fixed = re.search(
        r"100%\*\* of the words in (\d+) .* FIXED 0.5 did as well in (\d+)", shown
    ).groups()
    assert int(fixed) < int(adapt)


def test_a_failed_simulation_says_so_and_opens_as_a_project(open_page, wait_until, shelf):
    app = open_page("simulation")
    try_this(app, simulation_text, "A bad majority")
    assert "The model **fails**" in finish(app, wait_until)
    assert "Paper's accuracy" not in app.table[0].value
    press(app, "Open as a project")
    (project,) = shelf.projects()
    assert project.settings().temperature == 0.25
    assert len(project.diagnosis(project.shown_fit()).votes.sources) == 12


def test_a_fitted_source_s_link_opens_its_own_project_with_the_fit_s_knobs(
    open_page, saved_project, version_1, shelf
):
    fit = saved_project.diagnosis(saved_project.shown_fit())
    source = fit.posterior.sources[0]
    app = open_page("density", **{"d.tab": density_text.COSTS, "d.T": "1"})
    app.selectbox[0].set_value(source).run()
    link, vote = dict(app.query_params), first_vote(app)
    assert app.select_slider(key="d.T").value == pytest.approx(fit.posterior.temperature, rel=0.01)
    assert first_vote(slide(app, "d.T", 1.0)) < vote

    # Another project, with the same names, is now the open one.
    other = import_project(shelf, version_1)
    app.session_state["project_id"] = other.id
    app.query_params = link
    assert first_vote(app.run()) == vote
    assert app.selectbox[0].label.endswith(f"`{saved_project.name}`")
    assert other.name != saved_project.name
    shelf.delete(saved_project)
    assert "not in a fit here" in said(app.run())
    assert "The paper's source" in words(app)


@pytest.mark.parametrize(
    ("page", "tab"), [("transport", {}), ("density", {"d.tab": density_text.COSTS}), ("simulation", {})]
)
def test_a_mangled_link_opens_on_the_defaults(open_page, page, tab):
    app = open_page(page, **tab)
    before = words(app)
    junk = cycle(["nan", "-inf", "![](x)", "1e9"])
    app.query_params = {widget.key: next(junk) for widget in [*app.number_input, *app.select_slider]} | tab
    assert words(app.run()) == before


@pytest.mark.parametrize(
    ("page", "tab", "query", "message"),
    [
        ("transport", {}, {"t.yA": "0", "t.yB": "0", "t.yC": "0"}, "need some mass"),
        ("density", {"d.tab": "Costs"}, {"d.C00": "0", "d.C01": "0", "d.C02": "0"}, "needs a value above 0"),
        ("simulation", {}, {"s.good": "0", "s.bad": "0"}, "at least one"),
    ],
)
def test_an_impossible_state_is_explained_and_can_be_edited(open_page, page, tab, query, message):
    app = open_page(page, **tab, **query)
    assert message in app.error[0].value
    assert set(query) <= {widget.key for widget in [*app.number_input, *app.select_slider]}


def test_a_coupling_keeps_rows_whose_names_look_alike():
    figure = coupling(np.full((2, 2), 0.25), "", ["same", "same"], ["same", "same"])
    assert len(set(figure.data[0].x)) == len(set(figure.data[0].y)) == 2


def test_a_run_is_cancelled_only_when_the_last_tab_leaves_it(open_page, monkeypatch):
    cancelled = []
    monkeypatch.setattr("eotdash.ui.shell.jobs.cancel", cancelled.append)
    tabs = [open_page("simulation", **{"s.items": "30"}) for _ in range(2)]
    for left, tab in enumerate(tabs):
        slide(tab, "s.seed", 3)
        assert len(cancelled) == left
