import multiprocessing
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction
from pathlib import Path

import pytest

from fairmark.checks.evidence import Attempt, Outcome, Use
from fairmark.errors import UsageError
from fairmark.intake.submission import Person, Submission
from fairmark.marks.result import CheckResult, Result, status_of
from fairmark.rubric.late import Late
from fairmark.store.current import RUBRIC_CHANGED, current_marks
from fairmark.store.database import FILE_NAME, FORMAT, Store
from fairmark.store.decisions import WORK_CHANGED
from fairmark.store.marking import Conflict, Marking
from fairmark.store.records import Decision, Enrolled, Item, Run, pack, unpack
from fairmark.store.results import Results

NOW = datetime(2027, 3, 3, 9, 0)
TEN = Fraction(10)


def save(
    store,
    name="alice",
    code=7,
    *,
    work=b"x = 1",
    cap=None,
    essay=TEN,
    rubric="a",
    late=None,
    **more,
):
    """Grade `name` with an automatic check `code` (None is an error) and a manual one."""
    status = "error" if code is None else status_of(code, TEN)
    outcome = Outcome("f(1)", credit=Fraction(1, 3), detail="gave \udcff")
    checks = (
        CheckResult("code", status, code and Fraction(code), TEN, outcomes=(outcome,)),
        CheckResult("essay", "pending", None, Fraction(essay), cap=cap),
    )
    results = Results(store, "trees")
    run = results.start(Run(NOW, staff_files={"specs/trees.yaml": rubric}, late=late))
    submission = Submission(name, {"tree.py": work}, (Person(name.title(), "1"),), NOW)
    results.save(run, submission, Result(name, "trees", checks, ("Uses os.",)), **more)


def marks(store, name="alice"):
    return next(current_marks(store, "trees", [name]))


def essay_scores(store):
    return [one.checks["essay"].result.score for one in current_marks(store, "trees")]


def decide(store, check, decision, name="alice", who="TA 1"):
    seen = {name: marks(store, name).checks[check].version}
    return Marking(store, "trees").decide(check, seen, decision, who)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, create=True) as store:
        save(store)
        yield store


def test_every_run_is_kept(store):
    for _ in range(2):
        save(store, code=9, work=b"x = 2")
    results = Results(store, "trees")
    assert [(run, result.score) for run, result in results.history("alice")] == [
        (1, 7),
        (2, 9),
        (3, 9),
    ]
    assert results.files("alice") == {"tree.py": b"x = 2"}
    assert marks(store).result.checks[0].outcomes[0].detail == "gave \udcff"


def test_a_failed_regrade_keeps_the_mark_as_stale_until_one_works(store):
    for _ in range(2):
        save(store, code=None)
        mark = marks(store).checks["code"]
        assert (mark.result.score, mark.settled) == (7, False)
    save(store, code=8)
    mark = marks(store).checks["code"]
    assert (mark.result.score, mark.settled) == (8, True)


def test_work_that_missed_a_regrade_is_stale(store):
    save(store, "bob", rubric="b")
    assert marks(store).checks["code"].stale == RUBRIC_CHANGED
    assert marks(store, "bob").checks["code"].settled


def test_manual_marks_survive_a_regrade_and_are_flagged_when_the_work_changes(store):
    decide(store, "essay", Decision(Fraction(6)))
    save(store, code=8)
    assert (marks(store).score, marks(store).settled) == (14, True)
    save(store, work=b"x = 2")
    assert marks(store).checks["essay"].stale == WORK_CHANGED
    decide(store, "essay", Decision(Fraction(6)))
    assert marks(store).settled


def test_caps_bind_manual_marks(store):
    decide(store, "essay", Decision(Fraction(9)))
    save(store, cap=Fraction(4))
    assert marks(store).checks["essay"].result.score == 4
    with pytest.raises(UsageError, match="from 0 to 4, its cap"):
        decide(store, "essay", Decision(Fraction(5)))


@pytest.mark.parametrize(
    ("decision", "score", "holds"),
    [
        (Decision(Fraction(8)), 8, False),
        (Decision(Fraction(10)), 10, False),
        (Decision(Fraction(-2), from_full=True), 18, False),
        (Decision(from_full=True), 20, True),
        (Decision(Fraction(0)), 0, True),
    ],
)
def test_a_mark_holds_under_new_points_only_as_the_same_share(store, decision, score, holds):
    decide(store, "essay", decision)
    shown = marks(store).checks["essay"].version
    save(store, essay=20)
    mark = marks(store).checks["essay"]
    assert (mark.result.score, mark.settled, mark.needs_confirming) == (score, holds, not holds)
    with pytest.raises(Conflict, match="points changed"):
        Marking(store, "trees").decide("essay", {"alice": shown}, decision, "TA 1")
    decide(store, "essay", decision)
    assert marks(store).settled


@pytest.mark.parametrize(
    ("given", "regraded", "holds"),
    [(8, 10, False), (8, 8, False), (8, 3, False), (10, 9, True), (0, 7, True)],
)
def test_an_override_is_looked_at_again_when_the_mark_under_it_moves(store, given, regraded, holds):
    decide(store, "code", Decision(Fraction(given), reason="Looked at it."))
    save(store, code=regraded)
    mark = marks(store).checks["code"]
    assert (mark.result.score, mark.settled) == (given, holds)


def test_an_override_needs_a_reason_even_for_zero(store):
    with pytest.raises(UsageError, match="reason"):
        decide(store, "code", Decision(Fraction(0)))
    decide(store, "code", Decision(Fraction(0), reason="Copied."))
    mark = marks(store).checks["code"]
    assert (mark.result.score, mark.automatic.score, mark.who) == (0, 7, "TA 1")


def test_a_comment_is_no_mark(store):
    decide(store, "essay", Decision(comment="See me."))
    mark = marks(store).checks["essay"]
    assert (mark.result.status, mark.comments) == ("pending", [("See me.", None)])


def test_changing_an_item_updates_everyone_who_has_it(store):
    save(store, "bob")
    marking = Marking(store, "trees")
    marking.put_item("vague", Item("essay", "Vague.", Fraction(-2)), 0, "TA 1")
    seen = {name: marks(store, name).checks["essay"].version for name in ("alice", "bob")}
    marking.decide("essay", seen, Decision(items=("vague",), from_full=True), "TA 1")
    shown = marking.in_force("item")["vague"].id
    marking.put_item("vague", Item("essay", "Vague.", Fraction(-3)), shown, "TA 2")
    assert essay_scores(store) == [7, 7]
    with pytest.raises(Conflict, match="TA 2"):
        marking.put_item("vague", None, shown, "TA 1")


def test_two_markers_never_overwrite_each_other_unknowingly(store):
    save(store, "bob")
    seen = {name: marks(store, name).checks["essay"].version for name in ("bob", "alice")}
    with Store(store.path.parent) as other:
        decide(other, "essay", Decision(Fraction(3)), who="TA 2")
    with pytest.raises(Conflict, match="TA 2"):
        Marking(store, "trees").decide("essay", seen, Decision(Fraction(5)), "TA 1")
    assert essay_scores(store) == [3, None]


def test_undo_steps_back_but_not_over_another_marker(store):
    marking = Marking(store, "trees")
    for points in (1, 2):
        decide(store, "essay", Decision(Fraction(points)))
    for expected in (1, None):
        marking.undo(marking.last_action("TA 1"), "TA 1")
        assert marks(store).checks["essay"].result.score == expected
    assert marking.last_action("TA 1") is None
    mine = decide(store, "essay", Decision(Fraction(3)))
    decide(store, "essay", Decision(Fraction(4)), who="TA 2")
    with pytest.raises(Conflict, match="TA 2"):
        marking.undo(mine, "TA 1")
    assert len(marking.history("alice")) == 6


def test_a_reviewed_flag_leaves_the_queue(store):
    assert marks(store).open_flags == ("Uses os.",)
    Marking(store, "trees").review_flag("alice", "Uses os.", "TA 1")
    assert marks(store).open_flags == ()


def fill_sample(store):
    """What format-1.sqlite holds. That file is never written again."""
    late = Late(penalty="5%", due="2027-03-01 17:00", timezone="Europe/London", grace="10 min")
    save(store, code=3, late=late)
    save(store, late=late, enrolled=Enrolled((timedelta(days=1),)))
    attempt = Attempt((Outcome("f(1)", metric=Fraction(4, 5)),), (Use("os", "tree.py:1"),))
    Results(store, "trees").keep_attempts("alice", pack({"abc": attempt}))
    Marking(store, "trees").put_item("clear", Item("essay", "Clear.", Fraction(13, 2)), 0, "TA 1")
    decide(store, "essay", Decision(items=("clear",), comment="Good."))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_released_format_opens(tmp_path, version):
    shutil.copy(Path(__file__).with_name(f"format-{version}.sqlite"), tmp_path / FILE_NAME)
    with Store(tmp_path) as store:
        alice, results = marks(store), Results(store, "trees")
        assert (alice.score, alice.penalty.points) == (Fraction(25, 2), 1)
        assert alice.checks["essay"].comments == [("Clear.", Fraction(13, 2)), ("Good.", None)]
        assert [result.score for _, result in results.history("alice")] == [3, 7]
        assert results.file("alice", "tree.py") == b"x = 1"
        assert unpack(results.packed_attempts("alice"))["abc"].outcomes[0].metric == Fraction(4, 5)
        save(store, code=8)
        assert marks(store).checks["code"].result.score == 8


def test_a_newer_or_foreign_file_is_refused_and_left_alone(tmp_path):
    file = tmp_path / FILE_NAME
    with closing(sqlite3.connect(file)) as newer:
        newer.execute(f"PRAGMA user_version = {FORMAT + 1}")
    for content, message in ((file.read_bytes(), "Upgrade"), (b"marks" * 99, "not a database")):
        file.write_bytes(content)
        with pytest.raises(UsageError, match=message):
            Store(tmp_path, create=True)
        assert file.read_bytes() == content


def test_only_its_owner_can_read_the_store(store):
    assert {file.stat().st_mode & 0o077 for file in store.path.parent.iterdir()} == {0}


def write_class(folder, prefix, count, disk=None):
    if disk:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
    try:
        with Store(folder, create=True) as store:
            for number in range(count):
                save(store, f"{prefix}{number}", work=f"{prefix}{number}".encode() * 999)
    except UsageError:
        raise SystemExit(2) from None


def writer(*arguments):
    process = multiprocessing.get_context("fork").Process(target=write_class, args=arguments)
    process.start()
    return process


def whole_submissions(folder):
    with Store(folder) as store:
        assert store.value("PRAGMA integrity_check") == "ok"
        everyone = list(current_marks(store, "trees"))
        for one in everyone:
            assert one.score == 7
            assert Results(store, "trees").files(one.name) == {"tree.py": one.name.encode() * 999}
        return len(everyone)


def test_runs_at_the_same_time_lose_nothing(tmp_path):
    for process in [writer(tmp_path, prefix, 10) for prefix in "abcd"]:
        process.join()
    assert whole_submissions(tmp_path) == 40


def test_a_kill_at_any_moment_loses_nothing(tmp_path):
    write_class(tmp_path, "first", 1)
    saved = 1
    for round_ in range(8):
        process = writer(tmp_path, f"round{round_}-", 200)
        time.sleep(0.007 * round_)
        process.kill()
        process.join()
        assert saved <= (saved := whole_submissions(tmp_path))


def test_a_full_disk_gets_a_message_and_loses_nothing(tmp_path):
    write_class(tmp_path, "first", 3)
    process = writer(tmp_path, "more", 200, 400_000)
    process.join()
    assert process.exitcode == 2
    assert 3 < whole_submissions(tmp_path) < 203


def test_an_unreadable_resubmission_keeps_the_marks_and_their_files(store):
    results = Results(store, "trees")
    checks = tuple(replace(c, status="pending", score=None) for c in marks(store).result.checks)
    broken = Submission("alice", {}, unreadable="The zip is damaged.")
    results.save(1, broken, Result("alice", "trees", checks))
    mark = marks(store).checks["code"]
    assert mark.result.score == 7
    assert "damaged" in mark.stale
    assert results.file_names("alice") == ["tree.py"]
