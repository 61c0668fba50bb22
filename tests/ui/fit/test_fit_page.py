from dataclasses import replace

import numpy as np
import pytest

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.fit_comparison import compare_fits
from eotdash.analysis.verdict import diagnostics_table, judge
from eotdash.learn import effects
from eotdash.posterior import Diagnostics
from eotdash.settings import Settings
from eotdash.transport import ranges
from eotdash.transport.density import Knobs
from eotdash.ui.fit.knobs import STOPS
from tests.changing import changed


def test_each_control_saves_its_own_setting_and_shows_the_others(open_page, saved_project):
    app = open_page("fit")
    temperature, psi, lam = app.select_slider
    assert (temperature.value, psi.value, lam.value) == (0.005, 0, 100)  # The λ that the project stored.
    assert "GB of memory" in app.caption[0].value

    saved_project.change_settings(seed=9)  # As another tab would.
    app.radio[1].set_value("nuts").run()
    app.select_slider[0].set_value(0.25).run()
    assert "ceiling" in app.warning[-1].value
    app.toggle[0].set_value(True).run()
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


def test_the_pictures_follow_the_limits_that_theory_gives():
    knobs = Knobs(0.0025, 0.0, 100.0)
    by_psi = effects.accuracy_by_psi(3, np.linspace(*ranges.psi_range(3), STOPS), knobs)
    assert by_psi[0] == pytest.approx(1 - effects.GOOD_ERROR, abs=0.02)
    assert by_psi[-1] == pytest.approx(1 / 3, abs=0.03)
    by_lam = effects.lean_by_lam(3, np.geomspace(*ranges.lam_range(3), STOPS), knobs)
    assert 0.5 < by_lam[0] < by_lam[-1] - 0.1


def test_the_verdict_follows_the_diagnostics(saved_project):
    fit = saved_project.diagnosis(saved_project.fits()[0])

    def changed(**changes):
        return Diagnosis.of(fit.votes, replace(fit.posterior, **changes))

    assert judge(changed(diagnostics=Diagnostics(True, 1, 1))).sound
    warned = judge(changed(diagnostics=Diagnostics(True, 1, 1), ceiling=0.6))
    assert not warned.sound
    assert "more than 60% of the time" in str(warned.cautions[0])
    stuck = changed(diagnostics=Diagnostics(False, 1000, 300, 2, r_hat=1.4, ess=12.0, divergences=0))
    assert "did not settle" in judge(stuck).headline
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
        in compare_fits(fit, replace(fit, votes=fit.votes.with_anchors({item: other})))
        .labels["item"]
        .tolist()
    )

    moved = compare_fits(fit, replace(fit, votes=changed(fit.votes, gold=gold)))
    third = moved.sources.set_index("source").loc["source 3"]
    assert moved.labels.empty
    assert third["change"] == pytest.approx(1 - fit.sources["accuracy"][2], abs=0.06)  # Anchors outrank gold.
    assert moved.sources["change"].abs().is_monotonic_decreasing
