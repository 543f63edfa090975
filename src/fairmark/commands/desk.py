"""Open the local web page for marking by hand and for review."""

import argparse
import sys

from fairmark.course import Course
from fairmark.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=0, metavar="N", help="default: any that is free")
    add("--marker", default="", metavar="NAME", help="who is marking (default: the page asks)")
    add("--hide-names", action="store_true", help="start with students' names hidden")


def run(arguments: argparse.Namespace) -> int:
    import logging
    import secrets
    import socket

    try:
        from waitress.server import create_server

        from fairmark.desk.app import create_app
    except ModuleNotFoundError as missing:
        raise UsageError(
            f"The desk needs {missing.name}. Install Fairmark with its desk extra: "
            'pip install ".[desk]"'
        ) from None
    from fairmark.desk.visit import Desk
    from fairmark.store.database import Store

    course = Course.find(arguments.course)
    desk = Desk(course, course.results(arguments.results), arguments.marker, arguments.hide_names)
    with Store(desk.results) as store:
        if not desk.assignments(store):
            raise UsageError("Nothing has been graded. Run `fairmark grade PATH` first.")
    try:
        listener = socket.create_server(("127.0.0.1", arguments.port))
    except (OSError, OverflowError) as error:
        raise UsageError(f"Port {arguments.port} is no use ({error}). Leave out --port.") from None
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(create_app(desk, token), sockets=[listener], threads=8)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/", flush=True)
    print("Open this link, and keep it to staff. Ctrl+C closes the desk.", file=sys.stderr)
    server.run()
    return 0
