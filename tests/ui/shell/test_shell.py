import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from eotdash.cli.dashboard import streamlit_options
from eotdash.cli.main import build_parser
from eotdash.ui.widgets.text import literal

ROOT = Path(__file__).parents[3]


def test_a_page_without_votes_offers_the_way_to_data(open_page):
    app = open_page("health")
    assert [button.label for button in app.button] == ["Go to Data"]
    assert app.button[0].click().run().title[0].value == "Data"


def test_the_address_picks_the_project_and_else_the_last_opened_does(open_page, save_project, saved_project):
    save_project(saved_project.votes(), "Newer")
    assert open_page("projects").sidebar.text[0].value == "Newer"
    assert open_page("projects", project=saved_project.id).sidebar.text[0].value == saved_project.name
    assert open_page("projects", project="../nonsense").sidebar.text[0].value == "Newer"


def test_a_damaged_file_is_a_message_and_the_project_can_still_be_deleted(open_page, saved_project):
    for path in saved_project.folder.glob("fits/*.npz"):
        path.write_bytes(b"")
    app = open_page("health")
    assert not app.exception
    assert "damaged" in app.error[0].value
    assert "Delete" in [button.label for button in open_page("projects").button]


def test_results_are_marked_while_the_settings_differ(open_page, saved_project):
    def marks():
        return [note.value for note in open_page("labels").warning if "older fit" in note.value]

    saved_project.change_settings(seed=5)
    assert "seed from 1 to 5" in marks()[0]
    saved_project.change_settings(seed=1)
    assert marks() == []


def test_a_fit_that_a_stopped_server_left_unfinished_is_reported(open_page, saved_project):
    saved_project.mark_unfinished(True)
    assert "stopped before the last fit finished" in open_page("labels").warning[0].value


def test_the_history_compares_two_fits(open_page, saved_project):
    app = open_page("projects")
    app.session_state["projects_tab"] = "History of fits"
    app.run()
    finding = next(text.value for text in app.markdown if "changed" in text.value)
    assert re.match(r"\*\*\d+ of 60 labels changed", finding)
    assert "T from auto to 0.005; seed from 0 to 1; 1 source left out" in finding


def test_data_health_pruning_and_projects_load_no_jax(saved_project):
    script = """
import sys
from streamlit.testing.v1 import AppTest
from eotdash.ui.shell.page_files import page_files
for name in ("data", "agreement", "health", "pruning", "projects"):
    app = AppTest.from_file(sys.argv[1], default_timeout=120)
    app.session_state["first_page"] = str(page_files()[name])
    app.run()
    assert app.title[0].value.lower() == name and not app.exception and not app.error, name
    assert "jax" not in sys.modules, name
"""
    subprocess.run([sys.executable, "-c", script, ROOT / "tests/app_entry.py"], cwd=ROOT, check=True)


def test_prose_is_left_as_it_is():
    sentence = "There is no source called 'anna-k' (of 1,200); it's 99.5% sure, e.g. ψ / T & λ."
    assert literal(sentence) == sentence


@pytest.mark.parametrize(
    "word", ["www.example.org", "a@example.org", ":red[x]", ":smile:", "$x$", "a_b_c", "->"]
)
def test_what_streamlit_adds_to_markdown_is_fenced(word):
    assert literal(f"See {word} now") == f"See `{word}` now"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab1 \n![]()*_`<>#:/.&;\\'-"))
def test_any_sentence_renders_as_its_own_words(text):
    (line,) = MarkdownIt().parseInline(literal(text))
    assert {part.type for part in line.children} <= {"text", "code_inline"}
    assert "".join(part.content for part in line.children) == " ".join(text.split())


def test_only_shared_mode_listens_beyond_localhost():
    def options(line):
        return dict(
            option.split("=") for option in streamlit_options(build_parser().parse_args(line.split()))
        )

    assert options("")["--server.address"] == "localhost"
    manual = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    direct, proxied = map(options, re.findall(r"```sh\neotdash (.*)\n", manual))
    assert (direct["--server.address"], proxied["--server.address"]) == ("labels.example.org", "localhost")
    assert direct["--server.allowedHosts"] == proxied["--server.allowedHosts"] == "labels.example.org"
