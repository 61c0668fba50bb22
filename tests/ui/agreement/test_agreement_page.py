import re

import pytest

from eotdash.tally.agreement.overall import agreement
from tests.changing import changed
from tests.coached import matrix_votes, team_fit
from tests.driving import named, said
from tests.panels import MODELS, PEOPLE, panel


def on(app, tab):
    """AppTest forgets the open tab on every run, so this also stands for `run`."""
    app.session_state["agreement tab"] = tab
    return app.run()


def tabs(app):
    return [tab.label for tab in app.tabs]


def test_a_plain_team_gets_one_figure_and_a_picture_with_no_fit(save_project, open_page):
    save_project(votes := matrix_votes([[0, 0, 0], [1, 1, 1], [2, 2, 2], [0, 0, 1], [1, 1, 1]] * 8))
    app = open_page("agreement")
    assert f"agree fairly well: Krippendorff's alpha is {agreement(votes).alpha:.2f}." in said(app)
    assert tabs(app) == ["Pairs", "Classes", "Sources", "For a paper"]
    assert len(app.get("vega_lite_chart")) == 1
    assert "at most 1.00 with one source left out: `2`" in said(on(app, "Sources"))
    assert "95% confidence" in on(app, "For a paper").code[0].value
    named(app.segmented_control, "Intervals").set_value(0.99)
    named(app.segmented_control, "Table as").set_value("LaTeX")
    assert r"Value (99\% CI)" in on(app, "For a paper").code[1].value


def test_with_no_overlap_it_says_so(save_project, open_page):
    save_project(matrix_votes([[0, -1], [-1, 1]]))
    assert "no agreement to measure" in said(app := open_page("agreement"))
    assert not app.tabs


def test_the_margin_is_saved_and_the_target_moves_the_handover(save_project, open_page):
    project = save_project(panel())
    app = open_page("agreement")
    assert "Yes: `good` can stand in" in said(app)
    assert "`fair` can stand in" in said(named(app.slider, "Margin").set_value(0.3).run())
    assert project.votes().roster.margin == 0.3
    assert "could be left" in said(app)
    assert "At 99% agreement with the reference, no items" in said(app.slider[1].set_value(99).run())
    assert re.search(r"Within a group, alpha is 0\.\d\d to 0\.\d\d\. Between", said(on(app, "Groups")))


def test_several_questions(shelf, open_page):
    questions = {"tone": panel(), "facts": changed(panel(), sources=(*PEOPLE, *MODELS[::-1]))}
    questions["facts"] = questions["facts"].without_sources(["fair"])
    questions["style"], questions["length"], questions["form"] = (panel(600, seed) for seed in (1, 2, 3))
    project = shelf.create(questions, "Form")
    app = open_page("agreement")
    assert "Yes: `good` can stand in" in said(app)
    facts = named(app.selectbox, "Question").set_value(project.questions()["facts"].id).run()
    assert "`good` can't stand in" in said(facts)
    named(app.segmented_control, "Test on").set_value("All questions").run()
    assert "`good` can stand in on some questions only: it fails on `facts`." in said(app)
    assert named(app.selectbox, "Test within each").options == ["question", "half"]
    assert "They agree least on `facts`" in said(on(app, "Questions"))
    assert "each of 5 questions" in on(app, "For a paper").code[0].value


@pytest.mark.parametrize("fitted", [False, True])
def test_slices_and_with_a_fit_their_findings(save_project, open_page, fitted):
    save_project(team_fit() if fitted else team_fit().votes)
    app = on(open_page("agreement"), "Slices")
    named(app.selectbox, "Slice by").select("channel")
    table = on(app, "Slices").dataframe[0].value
    assert table.set_index("slice")["alpha"].idxmin() == "phone"
    assert ("After a fit" in said(app)) != fitted
    if fitted:
        named(app.selectbox, "Findings within one slice").select("phone")
        assert "Where `channel` is `phone`" in said(on(app, "Slices"))
        assert "stands out" in said(app)


def test_names_reach_markdown_only_inside_code_spans(save_project, open_page):
    sources, classes = (tuple(f"![x](picture.png){n}" for n in range(size)) for size in (6, 3))
    save_project(
        panel(sources=sources, classes=classes, reference=sources[:3], groups={sources[0]: sources[0]})
    )
    app = open_page("agreement")
    text = "\n".join(said(on(app, tab)) for tab in tabs(app))
    assert "![x]" in text
    assert "![x]" not in re.sub("`[^`]*`", "", text)
