import re
from dataclasses import replace

import numpy as np
import pytest

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.fit_comparison import compare_fits
from eotdash.analysis.sweep import Sweep, SweepPoint
from eotdash.analysis.verdict import diagnostics_table, judge
from eotdash.posterior import Diagnostics
from eotdash.settings import Settings
from eotdash.workspace.fitting import due_fits, fit_due
from eotdash.workspace.jobs.job_queue import Job
from eotdash.workspace.sweeping import SweepOrder, sweep_project
from tests.changing import changed
from tests.driving import said


def test_each_control_saves_its_own_setting_and_shows_the_others(open_page, saved_project):
    app = open_page("fit")
    temperature, psi, lam = app.select_slider
    assert (temperature.value, psi.value, lam.value) == (0.005, 0, 100)  # The λ that the project stored.
    assert app.caption[0].value == "236 votes from 4 sources."

    saved_project.change_settings(seed=9)  # As another tab would.
    app.radio[1].set_value("nuts").run()
    app.select_slider[0].set_value(0.25).run()
    assert "ceiling" in app.warning[-1].value
    next(toggle for toggle in app.toggle if "each class" in toggle.label).set_value(True).run()
    for field, share in zip(app.number_input[1:], (6, 3, 1), strict=True):
        field.set_value(share)
    next(button for button in app.button if button.label == "Use these shares").click().run()
    expected = Settings(
        "default", "nuts", 9, 0.25, lam=100, class_balance=(0.6, 0.3, 0.1), exclude=("source 5",)
    )
    assert saved_project.settings() == expected
    assert [field.value for field in app.number_input] == [9, 60, 30, 10]

    app.select_slider[0].set_value(0.0025).run()
    assert saved_project.settings().temperature is None
    assert any("right more than 99.0%" in text.value for text in app.markdown)
    next(button for button in app.button if button.label == "Reset all settings").click().run()
    assert (saved_project.settings(), app.radio[1].value) == (Settings(exclude=("source 5",)), "quick")


def test_a_sweep_is_marked_old_once_anything_that_it_rests_on_changes(open_page, saved_project, monkeypatch):
    votes, settings = saved_project.votes(), saved_project.settings()
    scores, labels = np.zeros(30), np.zeros(len(votes.items), np.int32)
    sweep = Sweep.of(
        "psi", [SweepPoint(settings, 0.0, scores, labels, np.arange(5.0), np.nan)], settings, votes
    )
    job = Job(sweep_project, (SweepOrder.now(saved_project, "psi"),), "done", result=sweep)
    monkeypatch.setattr("eotdash.ui.shell.jobs.latest", lambda name: job if "sweep" in name else None)

    def marks():
        app = open_page("fit")
        assert "ψ makes next to no difference" in said(app)
        return [note.value.partition(": ")[2] for note in app.warning if "older sweep" in note.value]

    saved_project.change_settings(method="nuts")  # A sweep always takes the quick one.
    assert marks() == []
    saved_project.change_settings(seed=5)
    saved_project.change_votes(lambda votes: votes.with_gold({"050": "NA"}))
    assert marks() == ["seed from 1 to 5; the known labels."]


def test_the_history_compares_two_fits(open_page, saved_project):
    finding = next(text.value for text in open_page("fit", tab="History").markdown if "changed" in text.value)
    assert re.match(r"\*\*\d+ of 60 labels changed", finding)
    assert "T from auto to 0.005; seed from 0 to 1; 1 source left out" in finding


def test_a_refit_changes_the_settings_only_when_it_is_saved(saved_project, monkeypatch):
    before, shown = saved_project.settings(), saved_project.diagnosis(saved_project.fits()[0])
    due = due_fits(saved_project, {"exclude": (), "psi": 0.1})
    assert (saved_project.settings(), saved_project.needs_a_fit()) == (before, False)  # As after Cancel.
    monkeypatch.setattr("eotdash.workspace.fitting.fit_votes", lambda *_: shown)
    fit_due(due)
    assert saved_project.settings() == replace(before, exclude=(), psi=0.1)
    assert not saved_project.needs_a_fit()


def test_the_verdict_follows_the_diagnostics(saved_project):
    fit = saved_project.diagnosis(saved_project.fits()[0])

    def changed(**changes):
        return Diagnosis.of(fit.votes, replace(fit.posterior, **changes))

    assert judge(changed(diagnostics=Diagnostics(True, 1, 1))).sound
    warned = judge(changed(diagnostics=Diagnostics(True, 1, 1), ceiling=0.6))
    assert not warned.sound
    assert "more than 60% of the time" in str(warned.cautions[0])
    stuck = changed(diagnostics=Diagnostics(False, 1000, 300, 2, r_hat=1.4, ess=12.0, divergences=0))
    assert "The fit did not" in judge(stuck).headline
    shown = diagnostics_table(stuck.posterior).set_index("Diagnostic")["Value"]
    assert shown[["R-hat", "Effective draws", "Divergences"]].tolist() == ["1.400", "12", "0"]


def test_comparing_fits_finds_exactly_what_was_moved(saved_project):
    fit = saved_project.diagnosis(saved_project.fits()[0])
    item, gold = (
        fit.votes.items.names[fit.labelling.answers.soft.max(axis=1).argmax()],
        fit.votes.known.gold.labels.copy(),
    )
    other = fit.votes.classes[fit.labelling.answers.soft[fit.votes.items.names.index(item)].argmin()]
    gold[fit.votes.item[fit.votes.source == 2]] = fit.votes.label[fit.votes.source == 2]
    assert (
        item
        in compare_fits(fit, replace(fit, votes=fit.votes.with_anchors({item: other})), fit.votes.roster)
        .labels["item"]
        .tolist()
    )

    moved = compare_fits(fit, replace(fit, votes=changed(fit.votes, gold=gold)), fit.votes.roster)
    third = moved.sources.set_index("source").loc["source 3"]
    assert moved.labels.empty
    assert third["change"] == pytest.approx(1 - fit.sources["accuracy"][2], abs=0.06)  # Anchors outrank gold.
    assert moved.sources["change"].abs().is_monotonic_decreasing
