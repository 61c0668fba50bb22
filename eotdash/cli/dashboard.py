"""`eotdash` alone: serve the dashboard."""

import argparse
import gc
import os

from eotdash.errors import InputError
from eotdash.workspace.home import dashboard_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free port from 8501")
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser window")
    parser.add_argument(
        "--shared",
        metavar="HOST",
        help="serve a class or team at this host name or IP address; each visitor sees only their projects",
    )
    parser.add_argument(
        "--listen", metavar="ADDRESS", help="with --shared behind a proxy: listen here, and not at HOST"
    )
    parser.set_defaults(run=run)


def streamlit_options(args: argparse.Namespace) -> list[str]:
    if args.listen and not args.shared:
        raise InputError("--listen needs --shared, or every visitor would see all of your projects.")
    if args.port is not None and not 1 <= args.port <= 65535:
        raise InputError(f"The port must be from 1 to 65535, not {args.port}.")
    # Stated here as well as in config.toml, which a stray STREAMLIT_SERVER_ADDRESS would override.
    options = [f"--server.address={args.listen or args.shared or 'localhost'}"]
    if args.port is not None:
        options.append(f"--server.port={args.port}")
    if args.no_browser or args.shared:
        options.append("--server.headless=true")
    if args.shared:
        options += [f"--server.allowedHosts={args.shared}", f"--browser.serverAddress={args.shared}"]
    return options


def run(args: argparse.Namespace) -> None:
    options = streamlit_options(args)
    if args.shared:
        os.environ["EOTDASH_SHARED"] = "1"
    from streamlit.web.cli import main as streamlit

    gc.set_threshold(200_000)  # A server lives too long to put off collecting for as long as a command does.
    streamlit(["run", str(dashboard_folder() / "app.py"), *options], prog_name="streamlit")
