import csv
import io
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark.errors import StaffFault
from fairmark.values.rows import read_rows
from fairmark.values.table import read_table

CLEAN = "size,weight,kind\n1200,1.5,oak\n3,2.25,elm\n4,1234.5,oak\n"
SEMICOLONS = CLEAN.replace(",", ";")


def as_csv(table):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([table.columns] * table.has_header + table.rows)
    return text.getvalue()


def read(text, **options):
    return read_table(text.encode(), "trees.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        CLEAN.replace("1200", '"1,200"'),
        SEMICOLONS.replace(".", ","),
        SEMICOLONS.replace(".", ",").replace("1234", "1.234").replace("1200", "1\xa0200"),
        "sep=;\n" + SEMICOLONS,
        "\ufeff" + CLEAN,
        "Survey,,\n,,\n" + CLEAN,
        "# Exported: May 2, 2024\n" + CLEAN,
        f"```csv\n{CLEAN}```",
        ",size,weight,kind\n0,1200,1.5,oak\n1,3,2.25,elm\n2,4,1234.5,oak\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text):
    table = read(text, label="Kind")
    assert table.X.tolist() == [[1200, 1.5], [3, 2.25], [4, 1234.5]]
    assert table.y.tolist() == ["oak", "elm", "oak"]
    assert as_csv(table) == CLEAN


def test_excels_unicode_text():
    content = CLEAN.replace(",", "\t").encode("utf-16")
    assert as_csv(read_table(content, "trees.txt")) == CLEAN


@pytest.mark.parametrize(
    ("text", "has_header"),
    [
        ("7.3,3.3,2.0\n7.7,3.9,1.0\n", False),
        ("0,1,2\n-37,-59,2\n-39,-56,1\n", True),
        ("0.0,1.0,2.0\n-37,-59,2\n-39,-56,1\n", True),
        ("0,1,3\n-37,-59,2\n-39,-56,1\n", False),
        ("5.1,3.5,setosa\n6.2,2.9,virginica\n", False),
        ("Outlook,Play\nSunny,No\nRain,Yes\n", True),
        ("Sunny,No\nSunny,Yes\nRain,No\n", False),
        ("height\n1\n2\n", True),
    ],
)
def test_the_header_is_worked_out(text, has_header):
    table = read(text)
    assert len(table.rows) == text.count("\n") - has_header
    assert as_csv(table) == text


def test_a_stated_header_settles_a_doubt():
    text = "0,1\n1,3\n2,5\n"
    assert read(text, header=True, label="1").y.tolist() == [3, 5]
    assert read(text, header=False, label=1).y.tolist() == [1, 3, 5]


def test_types_follow_the_columns():
    assert read("1,2.0\n3,0.0\n", label=-1).y.dtype == "int64"
    assert read("1,2.5\n3,0.0\n", label=-1).y.tolist() == [2.5, 0]
    assert read(CLEAN).X[0].tolist() == [1200, 1.5, "oak"]
    assert read("(37),59-,\N{MINUS SIGN}2\n1,2,3\n").X[0].tolist() == [-37, -59, -2]
    assert math.isnan(read(CLEAN.replace("2.25", "n/a"), label=2).X[1, 1])
    assert read("doors\n2\n4\nmore\nmore\n2\n").X[:2, 0].tolist() == ["2", "4"]


def test_changing_an_array_leaves_the_table_alone():
    table = read(CLEAN, label="kind")
    table.X[0, 0] = -1
    assert table.X[0, 0] == 1200


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        ("", None, ":1: the file is empty"),
        ("a,b\n", None, ":1: there is a header but no data"),
        (CLEAN + "\n5,6\n", None, ":6: this row has 2 cells; the others have 3"),
        (CLEAN + "5,6,ash,7\n", None, ":5: this row has 4 cells"),
        (CLEAN + '5,6,"ash\n7,8,elm\n', None, ":5: check this row's quotation marks"),
        (CLEAN + "Total,1238.25,\n", None, ":5: this looks like a row of totals"),
        (CLEAN.replace("2.25", "#DIV/0!"), None, ':3: "#DIV/0!" is not a number'),
        ("a;b\n1,200;3\n5;6\n", None, ':2: the decimal mark of "1,200" is unclear'),
        ("a;b\n1,5;3\n5;6.5\n", None, ':2: the decimal mark of "1,5" is unclear'),
        ("0,1\n1,3\n2,5\n", None, ":1: 0,1 could be a header or data"),
        (CLEAN.replace("weight", "size"), None, ':1: column 2 repeats the name "size"'),
        (CLEAN.replace("elm", ""), "kind", ':3: the label "kind" is missing'),
        (CLEAN, "knd", 'no column "knd". Did you mean "kind"'),
        (CLEAN + "5,6,Oak.\n", None, ':5: "Oak." is spelt "oak"'),
        (CLEAN, 3, "no column 3"),
        ("PK\x03\x04", None, "Save the table as CSV"),
    ],
)
def test_a_fault_names_its_place_and_cause(text, label, message):
    with pytest.raises(StaffFault, match=f"^trees.csv.*{message}"):
        read(text, label=label)


def test_rows_keep_their_lines_and_names_stay_whole():
    content = b'Class list\n\nLovelace, Ada;17\n"Two\nlines";18\nTuring, Alan;19\n'
    assert read_rows(content, "roster.csv") == [
        (1, ["Class list"]),
        (3, ["Lovelace, Ada", "17"]),
        (4, ["Two\nlines", "18"]),
        (6, ["Turing, Alan", "19"]),
    ]
    assert read_rows(b'id,notes\n1,"a;b\n""c"";d\ne;f"', "marks.csv")[1].cells[0] == "1"
    assert read_rows(b"Ada Lovelace\nAlan Turing", "names.txt")[0].cells == ["Ada Lovelace"]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.lists(st.lists(st.floats(allow_nan=False), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t| "),
    st.sampled_from(["\n", "\r", "\r\n"]),
)
def test_numbers_survive_any_separator(rows, separator, line_end):
    rows = [[1.5, 2.5, 3.5], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    assert read(text.getvalue()).X.tolist() == rows


def test_a_no_break_space_makes_no_class_of_its_own():
    table = read("x,kind\n" + "1,red oak\n2,red\xa0oak\n" * 2, label="kind")
    assert set(table.y) == {"red oak"}


def test_a_long_run_of_digits_can_be_text():
    assert read(f"x,code\n1,{'1' * 100_000}x\n").numeric == [True, False]
