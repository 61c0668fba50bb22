from dataclasses import replace

import numpy as np
import pytest

from eotdash.analysis.fit_comparison import compare_fits
from eotdash.analysis.verdict import diagnostics_table, judge
from eotdash.learn import effects
from eotdash.posterior import Diagnostics
from eotdash.settings import Settings
from eotdash.transport import ranges
from eotdash.transport.density import Knobs
from eotdash.ui.fit.knobs import STOPS


def test_each_control_saves_its_own_setting_and_shows_the_others(open_page, saved_project):
    app = open_page("fit")
    temperature, psi, lam = app.select_slider
    assert (temperature.value, psi.value, lam.value) == (0.005, 0, Settings().lam)
    assert "GB of memory" in app.caption[0].value

    saved_project.change_settings(seed=9)  # As another tab would.
    app.radio[1].set_value("nuts").run()
    app.select_slider[0].set_value(0.25).run()
    assert "ceiling" in app.warning[-1].value
    app.toggle[0].set_value(True).run()
    for field, share in zip(app.number_input[1:], (6, 3, 1), strict=True):
        field.set_value(share)
    next(button for button in app.button if button.label == "Use these shares").click().run()
    expected = Settings("default", "nuts", 9, 0.25, class_balance=(0.6, 0.3, 0.1), exclude=("source 5",))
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
    fit = saved_project.load_fit(saved_project.fits()[0])

    def changed(**changes):
        return replace(fit, posterior=replace(fit.posterior, **({"warnings": ()} | changes)))

    assert judge(changed(diagnostics=Diagnostics(True, 1, 1))).sound
    warned = judge(changed(diagnostics=Diagnostics(True, 1, 1), warnings=("Careful.",)))
    assert (warned.sound, warned.cautions) == (False, ("Careful.",))
    stuck = changed(diagnostics=Diagnostics(False, 1000, 300, 2, r_hat=1.4, ess=12.0, divergences=0))
    assert "did not settle" in judge(stuck).headline
    shown = diagnostics_table(stuck.posterior).set_index("Diagnostic")["Value"]
    assert shown[["R-hat", "Effective draws", "Divergences"]].tolist() == ["1.400", "12", "0"]


def test_comparing_fits_finds_exactly_what_was_moved(saved_project):
    fit = saved_project.load_fit(saved_project.fits()[0])
    soft, accuracy = fit.posterior.soft_labels.copy(), fit.posterior.accuracy_draws.copy()
    surest = soft[:30].max(axis=1).argmax()
    soft[surest] = np.roll(soft[surest], 1)
    accuracy[:, 2] -= 0.25
    moved = compare_fits(
        fit, replace(fit, posterior=replace(fit.posterior, soft_labels=soft, accuracy_draws=accuracy))
    )
    assert moved.labels["item"].tolist() == [fit.votes.items[surest]]
    assert moved.sources["source"][0] == "source 3"
    np.testing.assert_allclose(moved.sources["change"], [-0.25, 0, 0, 0, 0], atol=1e-6)
