"""Nothing here reaches the network: the two calls that could are replaced by mocks."""

import runpy
import tomllib
from unittest.mock import MagicMock

import pytest
from streamlit import config, net_util
from streamlit.web import bootstrap
from streamlit.web.server.server_util import is_url_from_allowed_origins

from eotdash.workspace.home import dashboard_folder

FOREIGN = "https://elsewhere.invalid"


@pytest.fixture
def ways_out(monkeypatch):
    """Streamlit's own look-ups, uncached, with their web request and their socket mocked."""
    request, sockets = MagicMock(), MagicMock()
    request.return_value.text = "203.0.113.7"
    monkeypatch.setattr("requests.get", request)
    monkeypatch.setattr("socket.socket", sockets)
    fresh = runpy.run_path(net_util.__file__)
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, fresh[name])
    return request, sockets


def test_streamlit_alone_would_look_its_address_up(ways_out):
    assert not is_url_from_allowed_origins(FOREIGN)
    assert all(mock.called for mock in ways_out)


def test_the_dashboard_refuses_another_site_without_asking_anyone(ways_out):
    runpy.run_path(str(dashboard_folder() / "app.py"))
    assert not is_url_from_allowed_origins(FOREIGN)
    assert is_url_from_allowed_origins("http://localhost:8501")
    assert not any(mock.called for mock in ways_out)


def test_starting_on_every_interface_asks_nobody(ways_out, monkeypatch):
    """Streamlit prints its address before it loads app.py, so only config.toml can prevent this one."""
    ours = tomllib.loads((dashboard_folder() / ".streamlit/config.toml").read_text())["browser"]
    given = {"server.address": "0.0.0.0", "server.headless": True}
    given |= {f"browser.{name}": value for name, value in ours.items()}
    default = config.get_option
    monkeypatch.setattr(config, "get_option", lambda name: given[name] if name in given else default(name))
    monkeypatch.setattr(config, "is_manually_set", given.__contains__)
    monkeypatch.setattr("streamlit.cli_util.open_browser", MagicMock())
    bootstrap._print_url(is_running_hello=False)
    assert not any(mock.called for mock in ways_out)
