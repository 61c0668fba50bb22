import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from streamlit.testing.v1 import AppTest

from eotdash.cli.dashboard import streamlit_options
from eotdash.cli.main import build_parser
from eotdash.ui.shell.page_files import page_files
from eotdash.ui.widgets.text import literal

ROOT = Path(__file__).parents[3]


def list_projects():
    def page():
        from eotdash.ui.projects.listing import show_projects

        show_projects(None)

    return AppTest.from_function(page).run()


def test_the_list_of_projects_stays_short(save_project, saved_project):
    for number in range(6):
        save_project(saved_project.votes(), f"Project {number}")
    app = list_projects()
    assert (len(app.text), app.expander[0].label) == (4, "3 older projects")


def test_a_page_without_votes_offers_the_way_to_data(open_page):
    app = open_page("health")
    assert [button.label for button in app.button] == ["Go to Data"]
    assert app.button[0].click().run().title[0].value == "Data"


def test_the_address_picks_the_project_and_else_the_last_opened_does(open_page, save_project, saved_project):
    save_project(saved_project.votes(), "Newer")
    assert open_page("labels").sidebar.text[0].value == "Project: Newer"
    assert open_page("labels", project=saved_project.id).sidebar.text[0].value.endswith(saved_project.name)
    assert open_page("labels", project="../nonsense").sidebar.text[0].value == "Project: Newer"


def test_a_damaged_file_is_a_message_and_the_project_can_still_be_deleted(open_page, saved_project):
    for path in saved_project.folder.glob("fits/*.npz"):
        path.write_bytes(b"")
    app = open_page("health")
    assert not app.exception
    assert "damaged" in app.error[0].value
    assert "Delete" in [button.label for button in list_projects().button]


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


@pytest.mark.parametrize(
    ("address", "title"), [("costs", "Confusions"), ("projects", "Data"), ("rounds", "Coach")]
)
def test_an_old_address_leads_to_a_page(address, title, open_page, saved_project):
    assert open_page(address).title[0].value == title


def test_there_are_thirteen_pages():
    assert len(page_files()) == 13


@pytest.mark.slow
def test_the_pages_of_results_load_no_jax(saved_project):
    script = """
import sys
from streamlit.testing.v1 import AppTest
from eotdash.ui.shell.page_files import page_files
for name in ("data", "agreement", "fit", "health", "pruning", "coach"):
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
