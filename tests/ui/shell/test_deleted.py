"""A project that goes while a page is reading it."""

from eotdash.workspace.project import Project
from tests.coached import team_fit


def test_a_meeting_ends_when_its_project_goes_in_mid_page(save_project, shelf, open_page, monkeypatch):
    project, decisions = save_project(team_fit()), Project.decisions

    def too_late(self):
        if shelf.find(project.id):
            shelf.delete(project)
        return decisions(self)

    monkeypatch.setattr(Project, "decisions", too_late)
    app = open_page("coach", source="annotator 07")
    assert not app.error
    assert "no votes yet" in app.info[0].value
    assert app.session_state["meeting"] is None
