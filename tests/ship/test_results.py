"""What a run of the bundle writes, with the real engine in this process."""

import json
import time
from datetime import datetime, timedelta

import pytest
from support import write

from fairmark.marks.feedback import OUR_FAULT
from fairmark.ship.autograder import Layout, autograde

DUE = datetime.fromisoformat("2027-03-01T17:00:00.000000-08:00")
TOTAL = "return sum(float(value) for value in values)"


def at(hours):
    return (DUE + timedelta(hours=hours)).isoformat(timespec="microseconds")


@pytest.fixture
def submit(sums, tmp_path, launcher):
    def run(files, rubric="", course=None, timeout=600, **metadata):
        sums(tmp_path / "source" / "course", rubric, course)
        layout = Layout(tmp_path, write(tmp_path / "submission", files))
        layout.metadata.write_text(json.dumps({"assignment": {"due_date": at(0)}} | metadata))
        autograde(layout, launcher, timeout, time.monotonic())
        return json.loads(layout.results.read_text())

    return run


def by_name(results):
    return {test["name"]: test for test in results["tests"]}


def at_once(results):
    return [results["output"], *(t for t in results["tests"] if t["visibility"] == "visible")]


def test_public_checks_show_at_once_and_hidden_marks_after_publication(submit, work):
    results = submit(work())
    assert results["score"] == 15
    assert [(t["name"], t["visibility"], t.get("score")) for t in results["tests"]] == [
        ("total", "visible", 4),
        ("mean (public cases)", "visible", None),
        ("mean", "after_published", 4),
        ("twin (public cases)", "visible", None),
        ("twin", "after_published", 2),
        ("edge", "after_published", 2),
        ("accuracy", "after_published", 2),
        ("root", "after_published", 1),
    ]
    assert "can still be lost" in results["output"] and "5 more points" in results["output"]


def test_hidden_failures_change_nothing_at_once_and_are_explained_only_to_staff(
    submit, work, capsys
):
    right = submit(work())
    shouts = "if len(values) == 0 or max(values) > 20: raise ValueError(f'<b>{values}')"
    wrong = submit(work(TOTAL, f"{shouts}\n    {TOTAL}"))
    assert at_once(wrong) == at_once(right) and wrong["score"] == 11
    assert "913.25" in capsys.readouterr().out and "913.25" not in json.dumps(wrong)
    assert wrong["stdout_visibility"] == "hidden"


def test_a_check_that_needs_a_hidden_one_does_not_tell_how_that_went(submit, work):
    rubric = """
        submit: sums.py
        total: 2
        checks:
          edge: {points: 1, pytest: test_sums.py::test_edge, visibility: hidden}
          mean: {points: 1, same_as_reference: "mean([2])", needs: edge}
        """
    course = {"specs/sums.yaml": rubric, "graders/sums/samples/skips-first.yaml": ""}
    right = submit(work(), course=course)
    wrong = submit(work(TOTAL, f"{TOTAL} or 1"), course=course)
    assert (right["score"], wrong["score"]) == (2, 0) and at_once(right) == at_once(wrong)


def test_students_text_is_plain_text(submit, work):
    results = submit(work(TOTAL, r"raise ValueError('<img src=x>\0\ud800\x1b')"))
    assert r"<img src=x>\x00" in by_name(results)["total"]["output"]
    formats = {key: value for key, value in results.items() if key.endswith("format")}
    assert formats == dict.fromkeys(
        ["output_format", "test_output_format", "test_name_format"], "text"
    )
    json.dumps(results, ensure_ascii=False).encode()


def test_the_rubric_chooses_what_is_shown_and_the_leaderboard_is_rounded(submit, work):
    rubric = (
        "gradescope: {show_hidden: after_due_date, show: {twin: visible}, leaderboard: accuracy}"
    )
    results = submit(work(), rubric)
    tests = by_name(results)
    assert (tests["twin"]["visibility"], tests["edge"]["visibility"]) == (
        "visible",
        "after_due_date",
    )
    assert "twin (public cases)" not in tests
    assert results["leaderboard"] == [{"name": "accuracy", "value": 0.67, "order": "desc"}]


def test_a_fault_of_ours_is_a_test_without_a_score_and_costs_no_attempt(submit, work):
    broken = {"graders/sums/test_sums.py": "def test_twin(student): pass\n"}
    results = submit(work(), "gradescope: {attempts: {at_most: 1}}", broken, created_at=at(-5))
    test = by_name(results)["edge: needs staff"]
    assert test == {"name": "edge: needs staff", "output": OUR_FAULT, "visibility": "visible"}
    previous = [{"submission_time": at(-5), "score": "13.0", "results": results}]
    again = submit(
        work(),
        "gradescope: {attempts: {at_most: 1}}",
        created_at=at(-4),
        previous_submissions=previous,
    )
    assert again["score"] == 15 and "attempt 1 of 1" in again["output"]


def test_staff_are_told_when_a_cap_lowers_a_manual_maximum(submit, work, capsys):
    mean = "result = total(values) / max(len(values), 1)"
    results = submit(work(mean, "import statistics; result = statistics.fmean(values)"))
    assert "Mark by hand: essay, CAPPED at 3 of 5." in capsys.readouterr().out
    assert "essay" not in by_name(results)


@pytest.mark.parametrize(
    ("hours", "extension", "score"), [(0, 0, 15), (0.01, 0, 13), (49, 0, 9), (49, 48, 13)]
)
def test_late_penalties_count_from_the_groups_latest_deadline(
    submit, work, hours, extension, score
):
    users = [
        {"name": "A", "assignment": None},
        {"name": "B", "assignment": {"due_date": at(extension)}},
    ]
    results = submit(work(), "late: {penalty: 10%}", created_at=at(hours), users=users)
    assert results["score"] == score
    assert ("late" in results["output"]) == (score < 15)
    assert "deducted" not in json.dumps(at_once(results))


def test_damaged_metadata_loses_no_marks_and_asks_for_staff(submit, work):
    results = submit(work(), "late: {penalty: 10%}", created_at="yesterday")
    assert results["score"] == 15 and "Lateness: needs staff" in by_name(results)


def test_attempts_past_the_limit_keep_the_earlier_score_and_do_not_count(submit, work):
    rubric, history = "gradescope: {attempts: {at_most: 2, per: 24 hours}}", []

    def attempt(hours, files):
        results = submit(files, rubric, created_at=at(hours), previous_submissions=history)
        for earlier in history:
            earlier["results"] = None  # only the latest are passed on
        returned = results | {"tests": [test | {"tags": None} for test in results["tests"]]}
        history.append(
            {"submission_time": at(hours), "score": str(results["score"]), "results": returned}
        )
        return results

    worse = work() | {"answers.yaml": b"root: 2"}
    attempt(0, worse)
    second = attempt(10, worse)
    for hours in (20, 23):
        refused = attempt(hours, work())
        assert (refused["score"], refused["tests"]) == (14, second["tests"])
        assert "again after 2027-03-02 17:00" in refused["output"]
    assert attempt(25, work())["score"] == 15
    regraded = submit(worse, rubric, created_at=at(10), previous_submissions=history)
    assert "attempt 2 of 2" in regraded["output"]


@pytest.mark.parametrize(("stated", "used"), [("22", "22"), ("99", "11")])
def test_personal_parameters_come_from_a_members_own_id(submit, work, capsys, stated, used):
    rubric = """
        submit: [sums.py, answers.yaml]
        total: 1
        parameters: {n: int(id)}
        checks: {own: {points: 1, answer: {own: {kind: number, computed: n}}}}
        """
    course = {"specs/sums.yaml": rubric, "graders/sums/samples/skips-first.yaml": ""}
    users = [{"name": "C", "sid": ""}, {"name": "B", "sid": "22"}, {"name": "A", "sid": 11}]
    files = work() | {"answers.yaml": f"id: {stated}\nown: {used}\n".encode()}
    assert submit(files, course=course, users=users)["score"] == 1
    assert "A (11)" in capsys.readouterr().out


def test_a_check_that_never_ends_does_not_starve_the_rest(submit, work):
    rubric = """
        submit: sums.py
        total: 3
        limits: {time: 5min}
        checks:
          first: {points: 1, same_as_reference: "classify([[1]])"}
          second: {points: 1, same_as_reference: "total([1])"}
          third: {points: 1, same_as_reference: "mean([1])"}
        """
    course = {"specs/sums.yaml": rubric, "graders/sums/samples/skips-first.yaml": ""}
    sleeps = work("return [int(", "import time; time.sleep(999); [int(")
    results = submit(sleeps, course=course, timeout=15)
    assert results["score"] == 2 and "first: needs staff" in by_name(results)


def test_a_check_that_was_cut_short_gets_the_time_that_the_others_left(submit, work):
    rubric = "submit: sums.py\ntotal: 21\nlimits: {time: 1s}\nchecks:\n"
    rubric += '  first: {points: 1, same_as_reference: "classify([[1]])"}\n'
    rubric += "".join(f"  q{number}: {{points: 1, defines: total}}\n" for number in range(20))
    course = {"specs/sums.yaml": rubric, "graders/sums/samples/skips-first.yaml": ""}
    sleeps = work("return [int(", "import time; time.sleep(999); [int(")
    first = by_name(submit(sleeps, course=course, timeout=45))["first"]
    assert first["score"] == 0 and "time limit" in first["output"]


def test_work_that_is_too_late_is_told_so_at_once(submit, work):
    results = submit(work(), "late: {penalty: 10%, zero_after: 2 days}", created_at=at(49))
    assert results["score"] == 0 and "too late to earn marks" in results["output"]
