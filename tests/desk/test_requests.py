"""The desk's answers to requests, without a browser."""

import html
import re
import socket
import subprocess
import sys
from fractions import Fraction

import pytest
from support import fairmark, write
from werkzeug.test import Client

from fairmark.desk.app import create_app
from fairmark.desk.roll import token_of
from fairmark.desk.visit import Desk
from fairmark.store.decisions import WORK_CHANGED


def connect(graded, marker="TA 1", **options):
    return Client(create_app(Desk(graded.course, graded.results, marker, **options), "TOKEN"))


def form_of(client, path):
    """What the page would send, with nothing ticked."""
    page = client.get(f"/TOKEN/{path}").text
    values = {
        name: list(map(html.unescape, re.findall(f'name="{name}" value="([^"]*)"', page)))
        for name in ("version", "twin", "item")
    }
    return {"version": values["version"][0], "twin": values["twin"]}, values["item"]


def mark(client, path, items=(), **fields):
    form, keys = form_of(client, path)
    return client.post(f"/TOKEN/{path}", data=form | fields | {"item": [keys[n] for n in items]})


@pytest.mark.parametrize(
    ("prefix", "headers", "status"),
    [
        ("/TOKEN", {}, 200),
        ("/TOKEN", {"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ("", {}, 403),
        ("/TOKEn", {}, 403),
        ("/é", {}, 403),
        ("/TOKEN", {"Host": "localhost.example"}, 403),
        ("/TOKEN", {"Origin": "http://localhost:9000"}, 403),
        ("/TOKEN", {"Origin": "null"}, 403),
    ],
)
def test_only_its_own_pages_with_the_token_are_answered(graded, prefix, headers, status):
    client, path = connect(graded), graded.path("Ada Byron", "4/why")
    form = form_of(client, path)[0] | {"points": "1"}
    for response in (
        client.get(f"{prefix}/{path}", headers=headers),
        client.post(f"{prefix}/{path}", headers=headers, data=form),
    ):
        assert response.status_code == status
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert status == 200 or "TOKEN" not in response.text
    assert graded.scores("4/why")[0] == (1 if status == 200 else None)


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        (" 2,5 ", Fraction(5, 2)),
        ("1/3", Fraction(1, 3)),
        ("0", 0),
        ("3.5", "from 0 to 3, its cap"),
        ("\N{MINUS SIGN}1", "from 0 to 3"),
        *((typed, "is not a number of points") for typed in ("nan", "1e999", "50%", "1/0", "two")),
    ],
)
def test_points_as_they_are_typed(graded, typed, outcome):
    response = mark(connect(graded), graded.path("Di Evans", "4/why"), points=typed)
    if isinstance(outcome, str):
        assert (response.status_code, graded.scores("4/why")[3]) == (400, None)
        assert outcome in response.text
    else:
        assert graded.scores("4/why")[3] == outcome
        shown = re.search(r'name="points" data-key="p" value="(.*?)"', response.text)[1]
        assert Fraction(shown) == outcome


def test_marking_together_never_overwrites_another_marker(graded):
    ta, other = connect(graded), connect(graded, "TA 2")  # two desks on one store
    path = graded.path("Bo Chen", "2")
    form = form_of(ta, path)[0] | {"together": "on", "full": "on"}
    mark(other, graded.path("Cy Diaz", "2"), points="1")
    assert ta.post(f"/TOKEN/{path}", data=form).status_code == 409
    assert graded.scores("2") == [2, None, 1, None, None]
    mark(ta, path, together="on", full="on")
    assert graded.scores("2") == [2, 2, 1, 2, None]


def test_marks_survive_a_regrade_and_changed_work_is_flagged(graded):
    client, ada = connect(graded), graded.path("Ada Byron", "4/why")
    mark(client, ada, items=[0])
    mark(client, graded.path("Bo Chen", "4/why"), items=[0, 1])
    before = form_of(client, ada)[0]
    write(graded.root / "class" / "Ada Byron", {"report.md": "Second thoughts."})
    graded.edit_rubric("little: 4, An example: 2", "little: 3, A proof: 3")
    assert "files have changed" in client.get("/TOKEN/a/averages/").text
    graded.grade()

    assert graded.scores("4/why")[:2] == [3, 5]  # an item in use is kept
    assert graded.marks("Bo Chen").checks["4/why"].needs_confirming  # it had both, and lost a mark
    assert WORK_CHANGED in client.get("/TOKEN/a/averages/queue").text
    assert client.post(f"/TOKEN/{ada}", data=before | {"full": "on"}).status_code == 409
    page = client.get(f"/TOKEN/{ada}").text
    assert "Second thoughts." in page and "Keep the mark" in page and "A proof" in page
    mark(client, ada, items=[0])
    assert WORK_CHANGED not in client.get("/TOKEN/a/averages/queue").text


def test_marks_under_one_cap_share_it_whoever_gives_them(graded):
    graded.edit_rubric("points: {4/why: 3}", "points: {4: 5}")
    graded.edit_rubric("  5:\n", "  4/drawback:\n")
    graded.grade()
    client, checks = connect(graded), ("4/why", "4/drawback")
    why, drawback = (graded.path("Di Evans", check) for check in checks)

    def scores():
        return [graded.marks("Di Evans").checks[check].result.score for check in checks]

    assert graded.marks("Di Evans").result.pending == 5 + 2  # and an answer that was not judged
    assert mark(client, drawback, points="4").status_code == 200
    assert "from 0 to 1, its cap" in mark(client, why, points="2").text
    mark(client, why, full="on")
    assert sum(scores()) == 5
    mark(client, why, points="0")
    assert scores() == [0, 4]


def test_new_points_ask_for_marks_to_be_confirmed(graded):
    client, ada = connect(graded), graded.path("Ada Byron", "5")
    mark(client, ada, points="3")
    graded.edit_rubric("points: 4\n    manual", "points: 8\n    manual")
    graded.edit_rubric("total: 20", "total: 24")
    graded.grade()
    assert (
        "marked 3 out of 4, and since a regrade is 3 out of 8"
        in client.get("/TOKEN/a/averages/queue").text
    )
    assert "Keep the mark" in client.get(f"/TOKEN/{ada}").text
    assert "stale: 5" in graded.run("export", "averages").stdout


def test_a_marker_settles_only_the_answers_that_were_not_judged(graded):
    right, wrong = (
        "share: {kind: number, any_of: [0.25, 0.75]}",
        "drawback: {kind: choice, is: a, options: {a: [], b: [It needs sorting]}}",
    )
    graded.edit_rubric("any_of: [median]}", f"any_of: [median]}}, {right}, {wrong}")
    write(graded.root, {"reference/averages/answers.yaml": "name: median\nshare: .25\ndrawback: a"})
    graded.grade()
    client, path = connect(graded), graded.path("Bo Chen", "2")
    third = Fraction(2, 3)
    assert "<b>No marks</b> gives 0.67" in client.get(f"/TOKEN/{path}").text
    for fields, score in (
        ({"points": "0"}, third),
        ({"full": "on"}, 2 * third),
        ({"full": "on", "reason": "The second is right too."}, 2),
    ):
        mark(client, path, **fields)
        assert graded.marks("Bo Chen").checks["2"].result.score == score
    assert "from 0.67 to 1.33" in mark(client, path, points="2").text

    mark(client, path, full="on")
    graded.edit_rubric("any_of: [median]", "any_of: [median, middle value]")
    graded.grade()
    assert graded.marks("Bo Chen").checks["2"].needs_confirming


def test_a_judgement_lapses_when_a_clear_answer_replaces_the_unclear_one(graded):
    mark(connect(graded), graded.path("Bo Chen", "2"), full="on")
    graded.edit_rubric("any_of: [median]", "any_of: [median], mistakes: {No.: mode}")
    write(graded.root / "class" / "Bo Chen", {"answers.yaml": "name: mode"})
    graded.grade()
    found = graded.marks("Bo Chen").checks["2"]
    assert (found.result.score, found.settled) == (0, True)


def test_a_mark_that_no_longer_fits_can_be_kept_as_it_now_counts(graded):
    client, ada = connect(graded), graded.path("Ada Byron", "5")
    mark(client, ada, points="3")
    graded.edit_rubric("points: 4\n    manual", "points: 2\n    manual")
    graded.edit_rubric("total: 20", "total: 18")
    graded.grade()
    assert 'name="points" data-key="p" value="2"' in client.get(f"/TOKEN/{ada}").text


def test_a_mark_that_an_item_moves_is_listed(graded):
    mark(connect(graded), graded.path("Ada Byron", "4/why"), items=[0])
    graded.edit_rubric("little: 4, An example: 2", "little: 5, An example: 1")
    assert "4/why 4 to 5" in graded.run("grade", graded.root / "class").stderr


def test_a_fenced_model_answer_is_shown(graded):
    report = "## 4. Why\n# BEGIN SOLUTION\nMODEL-ONLY\n# END SOLUTION\n"
    write(graded.root / "reference/averages", {"report.md": report})
    page = connect(graded).get(f"/TOKEN/{graded.path('Ada Byron', '4/why')}").text
    assert "MODEL-ONLY" in page and "SOLUTION" not in page


def test_an_item_edited_at_the_desk_outlasts_a_restart(graded):
    client, path = connect(graded), graded.path("Ada Byron", "4/why")
    mark(client, path, items=[0])
    edit = {"key": form_of(client, path)[1][0], "seen": 1, "text": "Robust", "points": "1"}
    address = f"/TOKEN/{path.replace('/mark/', '/items/')}"
    assert [client.post(address, data=edit).status_code for _ in range(2)] == [303, 409]
    graded.edit_rubric(", An example: 2", "")
    assert len(form_of(connect(graded), path)[1]) == 1
    assert graded.scores("4/why")[0] == 1


def test_errors_and_awkward_files(graded):
    files = {"Ada_Byron.pdf": b"%PDF-1.4 cut short", "a.bin": bytes(range(256)), "b.ipynb": "[1"}
    write(graded.root / "class" / "Ada Byron", files | {"c.txt": "long\n" * 100_000})
    graded.edit_rubric("total: 20", "total: 20\nrequires: [no_such_library]")
    write(graded.root / "class" / "Fay Gill", {"stats.py": "def mean(values): return 1"})
    fairmark("grade", graded.root / "class", "--course", graded.root, "--jobs", 1)
    client = connect(graded, hide_names=True)
    queue = client.get("/TOKEN/a/averages/queue").text
    assert "Errors, which are never zeros" in queue and "no_such_library" in queue
    assert "The last regrade failed" in queue

    path = f"/TOKEN/{graded.path('Ada Byron', '4/why')}"
    for tab, words in {0: "could not be drawn", 1: "not text", 3: "[1", 4: "goes on"}.items():
        page = client.get(f"{path}?tab={tab}").text
        assert words in page and "Byron" not in page
    ada = token_of("averages", "Ada Byron")
    download = client.get(f"/TOKEN/a/averages/files/{ada}/0")
    assert download.data == files["Ada_Byron.pdf"] and "Byron" not in str(download.headers)
    assert download.headers["Content-Disposition"].startswith("attachment")
    for missing in (
        "other/",
        "averages/students/x",
        f"averages/mark/{ada}/9",
        f"averages/files/{ada}/99",
    ):
        assert client.get(f"/TOKEN/a/{missing}").status_code == 404


def test_the_command_says_what_is_wrong(graded, tmp_path):
    empty = fairmark("desk", "--course", graded.root, "--results", tmp_path / "none")
    assert empty.returncode == 2 and "fairmark grade" in empty.stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = fairmark("desk", "--course", graded.root, "--port", taken.getsockname()[1])
    assert busy.returncode == 2 and "Leave out --port" in busy.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines.")
def test_the_process_that_draws_a_pdf_cannot_read_staff_files(tmp_path):
    marker = (
        write(tmp_path, {"staff/marker.txt": "secret", "drawer/empty": ""}) / "staff/marker.txt"
    )
    code = "from fairmark.desk.pdf_drawer import _confine; _confine(); print('confined')\n"
    command = [sys.executable, "-c", f"{code}print(open({str(marker)!r}).read())"]
    finished = subprocess.run(command, cwd=tmp_path / "drawer", capture_output=True, timeout=60)
    assert finished.stdout == b"confined\n" and b"marker.txt" in finished.stderr


def test_a_dropped_student_goes_and_an_unreadable_one_is_one_row(graded):
    client = connect(graded)
    mark(client, graded.path("Ada Byron", "4/why"), items=[0])
    graded.run("drop", "averages", "Ada Byron")
    for page in ("students", "history"):
        response = client.get(f"/TOKEN/a/averages/{page}")
        assert response.status_code == 200 and "Byron" not in response.text
    write(graded.root / "class", {"Fay Gill.zip": b"PK\x03\x04 cut short"})
    graded.grade()
    assert "<b>1/mean</b> and 3 more" in client.get("/TOKEN/a/averages/queue").text
