import io
import zipfile
from datetime import datetime, timedelta, timezone
from functools import partial

import pytest

from fairmark.errors import UsageError
from fairmark.intake.match import arrange
from fairmark.intake.submission import Person
from fairmark.lms.classes import find_class
from fairmark.lms.matching import enrol
from fairmark.lms.roster import read_roster
from fairmark.lms.systems import canvas

SUBMIT = ["tree.py", "report.*"]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(params=["folder", "wrapped zip"])
def export(request, tmp_path):
    def make(files, name="download"):
        if request.param == "folder":
            for file, text in files.items():
                (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name / file).write_bytes(
                    text if isinstance(text, bytes) else text.encode()
                )
            return find_class(tmp_path / name, [SUBMIT, ["net.py"]])
        inside = {f"{name}/{file}": text for file, text in files.items()}
        (tmp_path / "a.zip").write_bytes(zipped(inside | {"__MACOSX/._x": ""}))
        return find_class(tmp_path / "a.zip", [SUBMIT, ["net.py"]])

    return make


def contents(found):
    arranged = partial(arrange, submit=SUBMIT, provided=())
    return {
        e.name: dict(found.completed(e, found.read(e), SUBMIT, arranged).files)
        for e in found.entries
    }


GRADESCOPE = """---
submission_11:
  :submitters:
  - :name: Zoë Ng
    :sid: 00123
    :email: zoe@example.edu
  - :name: Bob Li
    :sid:
    :email: bob@example.edu
  :history:
  - :created_at: 2019-09-01 10:00:00.000000000 Z
    :results: {tests: [{name: a, ":submitters": [1]}]}
    :checked: &1 2019-09-04 21:03:57.297916000 Z
  :created_at: *1
...
submission_12:
  :submitters:
  - {":name": Cy, ":sid": '7', ":email": cy@example.edu}
  :created_at: 2019-09-05 08:00:00.000000000 -07:00
"""


def test_a_time_that_is_missing_or_impossible(export):
    twice = (
        GRADESCOPE + "submission_13:\n  :submitters:\n  - {':name': Cy, ':email': cy@example.edu}\n"
    )
    work = {"submission_12/tree.py": "dated", "submission_13/tree.py": "undated"}
    found = export({"submission_metadata.yml": twice, **work})
    assert contents(found)["Cy (cy@example.edu)"] == {"tree.py": b"dated"}
    with pytest.raises(UsageError, match="damaged"):
        export({"submission_metadata.yml": GRADESCOPE.replace("08:00", "88:00"), **work})
    odd = f"3-2 - Cy - Mar 1, {'9' * 30} 1005 AM - tree.py"
    usual = [f"{n}-2 - Al - Mar 1, 2027 1005 AM - tree.py" for n in (1, 2)]
    (unmatched,) = export(dict.fromkeys([*usual, odd], ""), "d2l").unmatched
    assert unmatched.endswith(odd)


def test_gradescope(export):
    found = export(
        {"submission_metadata.yml": GRADESCOPE, "submission_11/src/tree.py": "a", "stray.txt": ""}
    )
    pair, cy = found.entries
    assert contents(found) == {
        "Bob Li (bob@example.edu) & Zoë Ng (zoe@example.edu)": {"src/tree.py": b"a"},
        "Cy (cy@example.edu)": {},
    }
    assert pair.people[0] == Person("Zoë Ng", "00123", "zoe@example.edu")
    assert pair.submitted_at == datetime(2019, 9, 4, 21, 3, 57, tzinfo=timezone.utc)
    assert cy.submitted_at == datetime(2019, 9, 5, 15, tzinfo=timezone.utc)
    assert [name.rpartition("/")[2] for name in found.unmatched] == ["stray.txt"]


def test_canvas(export):
    found = export(
        {
            "ngzoë_LATE_1001_55501_tree-1.py": "a",
            "ngzoë_LATE_1001_55502_2024_report.pdf": "b",
            "team_7_1002_55503_work.zip": zipped({"tree.py": "c"}),
            "libob_1003_text.html": "d",
            "LATE_anon_a1B2c_55504_tree.py": "e",
        }
    )
    assert contents(found) == {
        "anon (a1B2c)": {"tree.py": b"e"},
        "libob (1003)": {"text.html": b"d"},
        "ngzoë (1001)": {"tree-1.py": b"a", "2024_report.pdf": b"b"},
        "team_7 (1002)": {"work.zip/tree.py": b"c"},
    }
    late = [entry.name for entry in found.entries if entry.flags == (canvas.LATE,)]
    assert late == ["anon (a1B2c)", "ngzoë (1001)"]
    assert not any(entry.submitted_at for entry in found.entries)


def test_moodle_keeps_namesakes_apart(export):
    found = export(
        {
            "Jo Park_101_assignsubmission_file/tree.py": "a",
            "Jo Park_102_assignsubmission_file_/src/tree.py": "b",
            "Jo Park_102_assignsubmission_onlinetext/onlinetext.html": "c",
            "Team 3_9_assignsubmission_file_tree.py": "d",
            "Default group_assignsubmission_file/tree.py": "e",
        }
    )
    assert contents(found) == {
        "Default group": {"tree.py": b"e"},
        "Jo Park (101)": {"tree.py": b"a"},
        "Jo Park (102)": {"src/tree.py": b"b", "onlinetext.html": b"c"},
        "Team 3 (9)": {"tree.py": b"d"},
    }


def test_blackboard_grades_the_last_attempt(export):
    start = "CW_1_zoe_ng_attempt_2027-03-0"
    found = export(
        {
            f"{start}1-09-00-00.txt": "Name: Zoë Ng (zoe_ng)\r\nAssignment: CW_1\r\n",
            f"{start}1-09-00-00_tree.py": "old",
            f"{start}2-16-30-00_tree_v2.py": "new",
            "CW_1_sc21bl_attempt_2027-03-01-10-00-00_tree.py": "b",
        }
    )
    assert contents(found) == {"sc21bl": {"tree.py": b"b"}, "zoe_ng": {"tree_v2.py": b"new"}}
    assert found.entries[1].people == (Person("Zoë Ng", lms_id="zoe_ng"),)
    assert found.entries[1].submitted_at == datetime(2027, 3, 2, 16, 30)
    assert found.unmatched == []


def test_a_helper_that_is_sent_again_alone_does_not_replace_the_work(export):
    first, second = (f"CW_{{}}_attempt_2027-03-0{day}-09-00-00_{{}}".format for day in (1, 2))
    found = export(
        {
            first("al", "tree.py"): "import maths",
            first("al", "maths.py"): "old",
            second("al", "maths.py"): "new",
            first("bo", "homework.py"): "old homework",
            second("bo", "homework.py"): "new",
        }
    )
    assert contents(found) == {
        "al": {"tree.py": b"import maths", "maths.py": b"new"},
        "bo": {"homework.py": b"new"},
    }


def test_d2l_joins_files_that_were_sent_separately(export):
    found = export(
        {
            "index.html": "",
            "15-35 - Jo Park-Li - May 18, 2025 1224 PM/report.pdf": "report",
            "15-35 - Jo Park-Li - May 18, 2025 900 AM/tree.py": "import maths",
            "15-35 - Jo Park-Li - May 18, 2025 900 AM/maths.py": "helper",
            "15-35 - Jo Park-Li - May 18, 2025 1201 AM/tree.py": "old",
            "16-35 - Bob Li - Aug 1, 2025 105 PM - tree.py": "b",
        }
    )
    assert contents(found) == {
        "Bob Li (16)": {"tree.py": b"b"},
        "Jo Park-Li (15)": {
            "report.pdf": b"report",
            "tree.py": b"import maths",
            "maths.py": b"helper",
        },
    }
    assert found.entries[0].submitted_at == datetime(2025, 8, 1, 13, 5)
    assert found.entries[0].people[0].lms_id == ""
    assert found.unmatched == []


def test_a_folder_of_students(export):
    found = export(
        {
            "alice/cw/tree.py": "a",
            "bob.zip": zipped({"tree.py": "b"}),
            "bob/tree.py": "b2",
            "20231234.py": "c",
            "damaged.zip": "PK",
            "notes.docx": "",
        }
    )
    assert [entry.name for entry in found.entries] == [
        *("20231234", "alice", "bob", "bob.zip", "damaged")
    ]
    assert found.entries[0].people[0].student_id == "20231234"
    assert "not a readable zip" in found.read(found.entries[-1]).unreadable
    assert len(found.unmatched) == 1


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["tree.py", "v1/tree.py", "plots/a.png"], None),
        (["v1/tree.py", "Attempt 2/tree.py"], None),
        (["v00123/tree.py", "v00124/tree.py"], ["v00123", "v00124"]),
        (["src/tree.py", "tests/test_tree.py"], None),
        (["program/tree.py", "writeup/report.pdf"], None),
        (["tree.py", "plot_1_2_a.png", "loss_1_2_b.png"], None),
        (["alice/tree.py", "bob/bob_tree.py"], ["alice", "bob"]),
        (["alice/tree.py", "dana/net.py"], ["alice", "dana"]),
        (["submissions/alice/tree.py"], ["alice"]),
        (["tree.py", "a/tree.py", "b/tree.py", "c/tree.py"], ["a", "b", "c"]),
    ],
)
def test_one_student_or_a_class(export, names, students):
    found = export(dict.fromkeys(names, "x"))
    assert (found and [entry.name for entry in found.entries]) == students


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "roster.csv")


def test_a_roster_gives_ids_partners_and_extensions(export, tmp_path):
    owners = ["ngzoë_1001", "parkjo_1002", "vandykann_1003", "stranger_1004"]
    found = export({f"{owner}_555_tree.py": "" for owner in owners})
    table = """Class list
Name;Student ID;Partner;Extension
Zoe Ng;011;12;
Bob Li;12;;2 days
Jo Park;13;;
Jo Park;14;;
Ann van Dyk;15;;25/03/2027
"""
    enrolment = enrol(found.entries, roster(tmp_path, table))
    zoe, jo, _, ann = enrolment.entries
    assert zoe.people == (Person("Zoe Ng", "011", lms_id="1001"), Person("Bob Li", "12"))
    assert zoe.enrolled.extensions == (timedelta(days=2),)
    assert ann.enrolled.extensions == (datetime(2027, 3, 25, 23, 59, 59, 999999),)
    assert jo.enrolled is None
    assert enrolment.unknown == [
        "parkjo (1002) could be Jo Park (13) or Jo Park (14)",
        "stranger (1004)",
    ]
    assert enrolment.missing == ["Jo Park (13)", "Jo Park (14)"]


def test_a_group_with_two_submissions_shares_neither(export, tmp_path):
    found = export({"al/tree.py": "a", "bo/tree.py": "b"})
    enrolment = enrol(found.entries, roster(tmp_path, "username,group\nal,1\nbo,1\ncy,1\n"))
    assert [len(entry.people) for entry in enrolment.entries] == [1, 1]
    assert {entry.enrolled.group for entry in enrolment.entries} == {"al"}
    assert enrolment.missing == ["cy"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,extension\nAl,03/04/2027\n", r":2: .* could mean two dates"),
        ("name,extension\nAl,March 25\n", r":2: .* could mean two dates"),
        ("name,extension\nAl,yes\n", r":2: .* is not a date"),
        ("name,id\nAl,2.01E+08\n", "rounded the ID"),
        ("name,id\nAl,1\nBo,1\n", r":3: .* on line 2 too"),
        ("name,partner\nAl,Bo\n", "nobody on this roster"),
        ("Al,1\nBo,2\n", "no column says who"),
        ("name,id\nNg, Zoë,1\nBo,2\n", r":2: .* more cells than the header"),
        (f"name,submitted\nAl,2027-03-20 09:{'9' * 40}\n", r":2: .* is not a date"),
        (f"name,extension\nAl,{'9' * 20} days\n", ":2: "),
    ],
)
def test_an_unclear_roster_is_refused(tmp_path, table, message):
    with pytest.raises(UsageError, match=message):
        enrol([], roster(tmp_path, table))


def test_a_roster_cut_from_a_canvas_sheet_tells_namesakes_apart(export, tmp_path):
    found = export({f"smithjo_{number}_555_tree.py": "" for number in (1001, 1002)})
    table = 'Student,ID,SIS User ID\n"Smith, Jo",1001,71\n"Smith, Jo",1002,72\n'
    enrolment = enrol(found.entries, roster(tmp_path, table))
    assert [entry.people[0].student_id for entry in enrolment.entries] == ["71", "72"]
