"""A bundle's run in a temporary folder, with this installation in place of the container."""

import io
import json
import tempfile
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from rich.console import Console

from fairmark.errors import UsageError
from fairmark.intake.files import zip_tree
from fairmark.marks.feedback import OUR_FAULT
from fairmark.output.destination import write_whole
from fairmark.sandbox.launcher import Launcher
from fairmark.ship.autograder import Layout, autograde
from fairmark.ship.results import Entry
from fairmark.ship.views import print_results


@dataclass(frozen=True)
class Rehearsal:
    results: Entry
    staff_output: str

    @property
    def has_error(self) -> bool:
        return any(test.get("output") == OUR_FAULT for test in self.results["tests"])


def rehearse(bundle: bytes, submission: Path, metadata: Path | None, trusted: bool) -> Rehearsal:
    tree = zip_tree(io.BytesIO(bundle), "The bundle")
    if "unfinished.json" not in tree.names:
        raise UsageError("That zip is not a bundle. Build one with `fairmark gradescope NAME`.")
    now = datetime.now(timezone.utc).isoformat()
    on_time = json.dumps({"created_at": now, "assignment": {"due_date": now}}).encode()
    with tempfile.TemporaryDirectory() as folder, Launcher() as launcher:
        layout = Layout(Path(folder), submission, trusted)
        for name in tree.names:
            with tree.open(name) as file:
                write_whole(layout.root / "source" / name, file.read())
        write_whole(layout.metadata, metadata.read_bytes() if metadata else on_time)
        timeout = layout.assignment().rubric.gradescope.timeout
        with redirect_stdout(io.StringIO()) as output:
            autograde(layout, launcher, timeout, time.monotonic())
        return Rehearsal(json.loads(layout.results.read_bytes()), output.getvalue())


def print_views(rehearsal: Rehearsal) -> None:
    console, results = Console(), rehearsal.results
    console.rule("The student sees at once")
    print_results(results)
    if any(test["visibility"].startswith("after") for test in results["tests"]):
        console.rule("The student sees when grades are published")
        print_results(results, ("visible", "after_due_date", "after_published"))
    console.rule("Staff also see")
    print(rehearsal.staff_output.rstrip())
    print(f"Autograder score: {results['score']}")
