import csv
import io
import random
from dataclasses import replace
from datetime import datetime
from fractions import Fraction

import pytest

from fairmark.errors import UsageError
from fairmark.intake.submission import Person
from fairmark.lms.roster import read_roster
from fairmark.lms.sheet import choose_column, fill
from fairmark.lms.totals import Total, by_question
from fairmark.store.records import Run

RUN = Run(datetime(2027, 3, 1))


def total(score, *person, name=None, **ids):
    score = score and Fraction(score)
    waiting = {"pending": ["2"]} if score is None else {}
    people = (Person(*person, **ids),)
    questions = {"1": score} | dict.fromkeys(waiting.get("pending", []))
    return Total(name or person[0], people, questions, 0, score, Fraction(20), waiting, (), RUN)


def filled(tmp_path, content, totals, column=None, scale=False):
    (tmp_path / "sheet.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    sheet = read_roster(tmp_path / "sheet.csv")
    return fill(sheet, choose_column(sheet, column, ["trees"]), totals, scale)


CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Trees (8),Current Score\r\n"
    ",,,,,Manual Posting,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,20.00,(read only)\r\n"
    '"Ng, Zoë",1001,011,zn,"A ""1""",4.00,{},80\r\n'
    '"Li, Bob",1002,012,bl,A,3.00,9.00,60\r\n'
    '"Park, Jo",1003,013,jp,A,,EX,\r\n'
    '"Park, Jo",1004,014,jq,A,,{},\r\n'
)
MOODLE = (
    'Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Feedback comments"\n'
    '"Participant 9","Zoë Ng",Submitted,"Team 3",{},20.00,"Two\nlines, kept"\n'
    '"Participant 10","Bob Li",Submitted,"Team 3",{},20.00,\n'
    '"Participant 11","Jo Park",Submitted,"Team 4",,20.00,'
)
GERMAN = (
    "ID,Vollständiger Name,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
    'Teilnehmer/in11,Zoë Ng,Team 3,{},"20,00",Ja,-,-\n'
    'Teilnehmer/in12,Jo Park,Team 4,,"20,00",Ja,-,-\n'
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"CW 1 [Total Pts: 20 Score] |664617"\n'
    '"Ng"\t"Zoë"\t"zn"\t"{}"\n"Li"\t"Bob"\t"bl"\t"Needs Grading"\n'
)
D2L = (
    "OrgDefinedId;Last Name;First Name;Trees Points Grade <Numeric MaxPoints:20>;"
    "End-of-Line Indicator\r#011;Ng;Zoë;{};#\r#012;Li;Bob;{};#\r"
)
CASES = {
    "canvas": (
        CANVAS,
        "utf-8",
        [
            total("37/2", "ngzoë", lms_id="1001"),
            total(None, "libob", lms_id="1002"),
            total(5, "parkjo", lms_id="1003"),
            total(0, "parkjo", lms_id="1004"),
        ],
        ["18.5", "0"],
    ),
    "moodle team, with a bonus": (MOODLE, "utf-8", [total(21, "Team 3", lms_id="11")], [20, 20]),
    "moodle, translated": (GERMAN, "utf-8", [total("15/2", "Team 3", lms_id="12")], ['"7,5"']),
    "blackboard": (BLACKBOARD, "utf-16-le", [total(12, "Zoë Ng", lms_id="ZN")], [12]),
    "d2l": (D2L, "cp1252", [total(12, "Zoe Ng"), total(3, "Robert Li", "12")], [12, 3]),
}


@pytest.mark.parametrize("case", CASES)
def test_only_the_marks_change(tmp_path, case):
    sheet, encoding, totals, cells = CASES[case]
    result = filled(tmp_path, sheet.format("", "").encode(encoding), totals)
    assert result.content == sheet.format(*cells).encode(encoding)


def test_whoever_gets_no_mark_is_listed(tmp_path):
    totals = [
        total(None, "Bob Li"),
        total(5, "Jo Park"),
        total(6, "Zoë Ng"),
        total(7, "zn"),
        total(8, "ngzoë", lms_id="2000"),  # a namesake who has left the course
    ]
    result = filled(tmp_path, CANVAS.format("", ""), totals)
    assert result.count == 0
    assert result.remarks == {
        "Not found in the sheet": ["Jo Park could be Park, Jo (013) or Park, Jo (014)", "ngzoë"],
        "Left as they were: more than one submission": [("Ng, Zoë (011)", "Zoë Ng, zn")],
        "Left as they were: not final": [("Li, Bob (012)", "pending: 2")],
        "Left as they were: no submission": ["Park, Jo (013)", "Park, Jo (014)"],
    }


@pytest.mark.parametrize(("login", "count"), [("wl01", 1), ("wl99", 0)])
def test_a_namesake_with_another_username_gets_nobodys_row(tmp_path, login, count):
    sheet = "Last Name,First Name,Username,trees [Total Pts: 20 Score] |5\nLi,Wei,wl01,\n"
    assert filled(tmp_path, sheet, [total(9, "Wei Li", lms_id=login)]).count == count


def test_a_later_export_replaces_work_that_it_no_longer_holds(tmp_path):
    later = replace(total(7, "zn"), run=Run(datetime(2027, 3, 2), members=("zn",)))
    result = filled(tmp_path, CANVAS.format("", ""), [total(6, "Zoë Ng"), later])
    assert result.content == CANVAS.format(7, "").encode()


def test_another_maximum_is_scaled_only_on_request(tmp_path):
    sheet, totals = CANVAS.format("", ""), [total(10, "zn")]
    with pytest.raises(UsageError, match="out of 5, but the rubric is out of 20"):
        filled(tmp_path, sheet, totals, "quiz")
    assert filled(tmp_path, sheet, totals, "quiz", True).content == (
        sheet.replace("4.00", "2.5").encode()
    )


def test_the_column_is_never_guessed(tmp_path):
    with pytest.raises(UsageError, match=r"--column. Choose from: Essay \(8\), Quiz \(7\)"):
        filled(tmp_path, CANVAS.replace("Trees", "Essay"), [])


def test_a_row_that_was_cut_short_is_filled_in_the_right_column(tmp_path):
    sheet = "Student,ID,Section,Quiz (7),Trees (8)\nAl,1,A{}\nBo,2,A,,\n"
    result = filled(tmp_path, sheet.format(""), [total(4, "Al")])
    assert result.content == sheet.format(",,4").encode()


@pytest.mark.parametrize("seed", range(40))
def test_any_sheet_keeps_its_other_cells(tmp_path, seed):
    chance = random.Random(seed)
    style = {
        "delimiter": chance.choice(",;\t"),
        "lineterminator": chance.choice(["\n", "\r\n"]),
        "quoting": chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    }
    encoding, others = chance.choice(["utf-8", "utf-8-sig", "utf-16"]), chance.randrange(4)
    notes = [["".join(chance.choices('aé ,;|"\n', k=6)) for _ in range(others)] for _ in range(5)]

    def sheet(marks):
        text = io.StringIO()
        writer = csv.writer(text, **style)
        writer.writerow(["Username", *["Notes"] * others, "Trees [Total Pts: 20] |1"])
        writer.writerows([f"user{n}", *notes[n], marks[n]] for n in range(5))
        return text.getvalue().encode(encoding)

    totals = [total(n + 1, f"user{n}") for n in (0, 2, 4)]
    assert filled(tmp_path, sheet([9] * 5), totals).content == sheet([1, 9, 3, 9, 5])


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "a;=1"])
@pytest.mark.parametrize("separator", ",;")
def test_names_cannot_become_formulas(name, separator):
    rows = csv.reader(io.StringIO(by_question([total(3, name)])), delimiter=separator)
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MOODLE.replace('"Zoë Ng"', "Ng, Zoë"), "more cells than the header"),
        (GERMAN.replace("-,-\nTeil", "-,-Teil"), "more cells than the header"),
        (BLACKBOARD.replace('"Zoë"', '"Zoë"\0'), "damaged"),
    ],
    ids=["stray comma", "joined rows", "stray byte"],
)
def test_a_sheet_whose_marks_could_land_in_another_cell_is_refused(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        filled(tmp_path, content.replace("{}", ""), [total("17", "Zoë Ng")])
