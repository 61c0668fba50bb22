"""Health, Costs, Pruning and Labels, on a saved fit."""

import json
import re
from dataclasses import replace

import pytest

from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.ui.widgets.tables import PAGE
from tests.changing import changed
from tests.driving import named, press, said

PAGES = ("health", "costs", "pruning", "labels")


@pytest.fixture
def fit(saved_project):
    """Five simulated sources on 60 items, of which `source 5` is poor."""
    return saved_project.diagnosis(saved_project.fits()[0], meetings=False)


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


def test_health_leads_with_the_ends_of_its_ranking(fit, save_project, open_page):
    save_project(fit)
    app = open_page("health")
    table = app.dataframe[0].value
    assert f"`{table['source'].iloc[0]}` ranks first" in said(app)
    assert f"`source 5` ranks last, at {table['health'].iloc[-1]:.2f}" in said(app)
    assert list(table["gold_votes"]) == [21] * 5
    app.selectbox[0].select("source 5").run()
    assert "It is clearly better than 0 sources and clearly worse than 4" in said(app)
    named(app.selectbox, "Rank by").select("health_paper").run()
    assert f"an Eq. 3 of {fit.sources['health_paper'].max():.3g}" in said(app)


def test_costs_have_one_scale_for_every_source_and_view(fit, save_project, open_page):
    save_project(fit)
    app, scales = open_page("costs"), []
    app.multiselect[0].set_value(list(fit.votes.sources))
    for view in ("share", "cost", "lead"):
        charts = app.segmented_control[0].set_value(view).run().get("vega_lite_chart")
        scales += [json.loads(chart.proto.spec)["layer"][0]["encoding"]["color"]["scale"] for chart in charts]
    assert scales == scales[:1] * 15
    assert "Choose a source" in said(app.multiselect[0].set_value([]).run())


def test_pruning_by_number_and_by_hand_agree(fit, save_project, open_page):
    save_project(fit)
    app = open_page("pruning")
    untouched = metrics(app.slider[0].set_value(0).run())
    by_number = metrics(app.slider[0].set_value(1).run())
    assert "Labels changed" not in untouched
    assert by_number["Labels changed"] != "0"
    dropped, accuracy = json.loads(app.get("vega_lite_chart")[0].proto.spec)["params"][0]["value"]
    assert (dropped, f"{accuracy:.1%}") == (1, by_number["Estimated accuracy"])
    app.segmented_control[0].set_value("Choose by hand").run()
    assert app.multiselect[0].value == ["source 5"]
    assert metrics(app) == by_number
    app.multiselect[0].set_value(list(fit.votes.sources)).run()
    assert metrics(app)["Items with no vote"] == "60"
    assert app.button[0].disabled


@pytest.fixture
def requested(monkeypatch):
    """The settings of each fit that was asked for. None runs."""
    asked = []
    monkeypatch.setattr(
        "eotdash.ui.shell.jobs.start", lambda name, job, due: asked.append(due[""].request.settings)
    )
    return asked


def test_a_refit_adds_to_the_sources_already_left_out(saved_project, open_page, requested):
    saved_project.change_settings(seed=7)  # On Fit, and not fitted yet.
    app = open_page("pruning")
    assert "every source" not in said(app)
    app.segmented_control[0].set_value("Choose by hand").run()
    app.multiselect[-1].set_value(["source 3", "source 4"]).run()
    assert "without a third source or known labels" in said(app)
    press(app, "Refit without them")
    (settings,) = requested
    assert (settings.exclude, settings.seed) == (("source 3", "source 4", "source 5"), 7)
    assert saved_project.settings().exclude == ("source 5",)  # Until the fit is saved.


@pytest.mark.parametrize("page", ["fit", "health", "costs", "pruning", "labels", "team", "rounds"])
def test_who_is_left_out_is_named_and_can_be_brought_back(page, saved_project, open_page, requested):
    app = open_page(page)
    assert "leaves out `source 5`" in said(app)
    press(app, "Refit with them")
    assert requested[0].exclude == ()


def test_choosing_by_hand_starts_from_the_slider_each_time(saved_project, open_page):
    app = open_page("pruning")
    for number in (1, 2):
        app.segmented_control[0].set_value("Drop the worst").run()
        app.slider[0].set_value(number).run()
        app.segmented_control[0].set_value("Choose by hand").run()
        assert len(app.multiselect[-1].value) == number


def test_an_undone_decision_leaves_the_labels_at_once(saved_project, open_page):
    def row():
        app = open_page("labels")
        return named(app.text_input, "Search").set_value("002").run().dataframe[0].value.iloc[0]

    assert (row()["label"], row()["probability"]) == ("eggs", 100)
    saved_project.undo(saved_project.decisions()[1])
    assert row()["label"] == row()["majority"] != "eggs"
    assert row()["probability"] < 100


def test_labels_carry_corrections_and_the_default_class(fit, save_project, open_page):
    project = save_project(fit)
    app = open_page("labels")
    page = app.dataframe[0].value
    assert len(page) == PAGE
    assert page["probability"].is_monotonic_increasing
    assert list(app.text_input[0].set_value("059").run().dataframe[0].value["label"]) == ["eggs"]

    was = app.text_input[0].set_value("040").run().dataframe[0].value["label"][0]
    other = next(name for name in fit.votes.classes if name != was)
    project.record(Decision("source 1", "040", was, other, "wrong"))
    assert list(app.run().dataframe[0].value["label"]) == [other]
    project.undo()
    assert list(app.run().dataframe[0].value["label"]) == [was]


@pytest.mark.parametrize("name", PAGES)
def test_names_reach_markdown_only_inside_code_spans(fit, save_project, open_page, name):
    names = {
        kind: tuple(f"![x](picture.png){each}" for each in getattr(fit.votes, kind))
        for kind in ("sources", "classes")
    }
    votes = changed(fit.votes, **names, default_class=names["classes"][0])
    save_project(Diagnosis.of(votes, replace(fit.posterior, **names)))
    app = open_page(name)
    text = said(app.slider[0].set_value(2).run() if name == "pruning" else app)
    assert "![x]" in text
    assert "![x]" not in re.sub("`[^`]*`", "", text)
