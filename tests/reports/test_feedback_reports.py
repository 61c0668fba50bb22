import io
import re
import zipfile
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath

import pytest

from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.feedback import feedback
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.api.result import Result
from eotdash.cli.main import main
from eotdash.examples import team
from eotdash.message import PROSE
from eotdash.reports.team import Reports, report_name
from eotdash.workspace.archive import export_project
from tests.changing import changed
from tests.coached import team_fit

MARKUP = '<img src="http://example.org/x.png"><script>alert(1)</script>'
MERGER = "sources/feedback-annotator-07.html"


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def a_decision(note):
    first = feedback(team_fit().review, "annotator 07").mistakes.iloc[0]
    return Decision("annotator 07", first["item"], first["voted"], first["other"], "unclear", note)


def test_an_annotators_report_names_nobody_else_and_the_teams_has_everything():
    fit, decision = team_fit(), a_decision("Will mark it, and reads it otherwise")
    files = {path: content.decode() for path, content in Reports(fit, [decision]).files()}
    for source in fit.votes.sources:
        html = files[f"sources/feedback-{source.replace(' ', '-')}.html"].lower()
        assert [name for name in fit.votes.sources if name in html] == [source]
        assert (decision.note.lower() in html) == (source == "annotator 07")
    assert files[MERGER].index("going well") < files[MERGER].index("“bug” taken for “account”")
    assert all(finding.evidence.say(PROSE) in files["team.html"] for finding in fit.review.faults)
    assert decision.note in files["team.html"]
    assert decision.note in files["guidelines.csv"]


def test_names_and_texts_stay_text_and_nothing_is_fetched():
    fit = team_fit()
    sources = ("../../up", "A b", "a/B", "", *(MARKUP + name for name in fit.votes.sources[4:]))
    classes = tuple(MARKUP + name for name in fit.votes.classes)
    images = ["data:image/png;base64,AAAA", "http://example.org/a.png", "/home/someone/a.png"] * 400
    info = fit.votes.items.columns.assign(text=MARKUP, image=images, link="javascript:alert(1)")
    votes = changed(fit.votes, sources=sources, classes=classes, item_info=info, batches=(MARKUP, "2"))
    odd = Diagnosis.of(votes, replace(fit.posterior, sources=sources, classes=classes))
    decision = Decision(sources[6], a_decision("").item, *classes[:2], "wrong", MARKUP)

    archive = zipfile.ZipFile(io.BytesIO(Reports(odd, [decision]).zipped()))
    pages = [name for name in archive.namelist() if name.endswith(".html")]
    assert len({name.casefold() for name in pages}) == len(sources) + 1
    assert {str(PurePosixPath(name).parent) for name in pages} == {".", "sources"}
    html = "".join(archive.read(name).decode() for name in pages)
    tags = Tags(html).found
    assert not {"script", "link", "iframe", "object"} & {tag for tag, _ in tags}
    assert {attributes["src"] for _, attributes in tags if "src" in attributes} == {images[0]}
    assert {attributes["href"] for _, attributes in tags if "href" in attributes} == {images[1]}
    assert "someone" not in html
    assert "&lt;script&gt;" in html


def test_the_manuals_command(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/feedback.md").read_text(encoding="utf-8")
    [command] = re.findall("```sh\neotdash (.*)\n```", manual)
    monkeypatch.chdir(tmp_path)
    team.load().to_frame().to_csv("votes.csv", index=False)
    assert main(command.split()) == 0
    assert "“bug” taken for “account”" in Path("reports", MERGER).read_text(encoding="utf-8")


@pytest.mark.parametrize("given", ["folder", "saved", "exported"])
def test_the_command_writes_every_report(given, tmp_path, save_project):
    project = save_project(team_fit(), "Support tickets")
    project.record(a_decision("Needs a rule"))
    Result(team_fit()).save(tmp_path / "fit")
    (tmp_path / "p.eotdash").write_bytes(export_project(project))
    arguments = {
        "folder": [tmp_path / "fit"],
        "saved": ["Support tickets"],
        "exported": [tmp_path / "p.eotdash"],
    }[given]
    assert main(["report", *map(str, arguments), "--out", str(tmp_path / "out")]) == 0
    assert len(list((tmp_path / "out/sources").iterdir())) == 14
    html = (tmp_path / "out" / MERGER).read_text(encoding="utf-8")
    assert "“bug” taken for “account”" in html
    assert ("Needs a rule" in html) == (given in ("saved", "exported"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "no file, folder or saved project"),
        (["."], "no saved fit"),
        (["Unfitted"], "has not been fitted"),
        (["fitted.eotdash", "--gold", "gold.csv"], "no reading flags"),
    ],
)
def test_the_command_names_the_cause(
    arguments, cause, tmp_path, save_project, version_1, capsys, monkeypatch
):
    (tmp_path / "fitted.eotdash").write_bytes(version_1)
    monkeypatch.chdir(tmp_path)
    save_project(team.load(), "Unfitted")
    assert main(["report", *arguments, "--out", "out"]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_file_named_after_a_colleague_stays_out_of_a_personal_report():
    fit, batch = team_fit(), "Ana and 7 more"
    votes = changed(fit.votes, batches=("1", batch), items=tuple(f"Ana/{n}" for n in range(1200)))
    html = Reports(Diagnosis.of(votes, fit.posterior)).person("annotator 07", batch)
    assert "Batch 2" in html
    assert "Ana" not in html


def test_a_report_from_an_older_fit_says_so(tmp_path, save_project):
    save_project(team_fit(), "Tickets").change_settings(seed=4)
    assert main(["report", "Tickets", "--out", str(tmp_path)]) == 0
    for name in ("team.html", MERGER):
        assert "seed from 0 to 4" in (tmp_path / name).read_text(encoding="utf-8")


def test_a_file_name_keeps_the_vowels_of_any_script():
    assert report_name("प्रिया शर्मा") == "feedback-प्रिया-शर्मा.html"
