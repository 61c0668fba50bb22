"""Shared mode behind nginx with HTTPS, set up as docs/hosting.md says."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import trustme
from playwright.sync_api import expect

from tests.browser.downloading import download
from tests.browser.importing import list_projects, offer_project

pytestmark = pytest.mark.browser

HOSTING = (Path(__file__).parents[2] / "docs/hosting.md").read_text(encoding="utf-8")
CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
  access_log off; client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%d ssl; ssl_certificate key.pem; ssl_certificate_key key.pem; %s }
}
"""


@pytest.fixture
def proxy(stopped_server, tmp_path, wait_until):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if nginx is None:
        pytest.skip("needs nginx")
    stopped_server.start("--shared", "localhost", "--listen", "localhost")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(tmp_path / "key.pem")
    location = re.search("```nginx\n(.*?)```", HOSTING, re.S)[1].replace("8501", str(stopped_server.port))
    (tmp_path / "nginx.conf").write_text(CONFIG % (port, location))

    def listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(listening)
            yield f"https://localhost:{port}"
        finally:
            process.kill()


def test_visitors_behind_a_proxy_keep_their_own_projects(proxy, new_page, version_1):
    one, other = (new_page(ignore_https_errors=True) for _ in range(2))
    one.goto(f"{proxy}/projects")
    offer_project(one, {"name": "a.eotdash", "mimeType": "", "buffer": version_1})
    assert download(one, "Export").read_bytes().startswith(b"PK")
    (cookie,) = (each for each in one.context.cookies() if each["name"] == "eotdash_visitor")
    assert (cookie["secure"], cookie["httpOnly"]) == (True, True)
    other.goto(one.url)
    expect(list_projects(other).get_by_text("There are no projects yet")).to_be_visible()
