from datetime import datetime, timedelta
from fractions import Fraction

import pytest
from pydantic import ValidationError

from fairmark.marks.late import lateness, penalty
from fairmark.rubric.late import Late

RULE = {"penalty": "5%", "due": "2027-06-01 17:00", "timezone": "Europe/London"}


@pytest.mark.parametrize(
    ("submitted", "changes", "extensions", "lost"),
    [
        ("2027-06-01 17:00", {}, [], 0),
        ("2027-06-01 17:01", {}, [], 1),
        ("2027-06-01 16:01+00:00", {}, [], 1),  # London is an hour ahead in June
        ("2027-06-02 17:00", {}, [], 1),
        ("2027-06-02 17:01", {}, [], 2),
        ("2027-06-02 17:01", {"of": "score"}, [], Fraction(3, 2)),
        ("2027-06-01 19:30", {"per": "hour"}, [], 3),
        ("2027-06-01 17:10", {"grace": "10 min"}, [], 0),
        ("2027-06-01 23:59", {"due": "2027-06-01"}, [], 0),
        ("2027-06-03 17:01", {"zero_after": "2 days"}, [], 15),
        ("2027-09-01 17:00", {}, [], 15),
        ("2027-06-04 12:00", {}, [timedelta(days=2)], 1),
        ("2027-06-04 12:00", {}, [timedelta(days=1), datetime(2027, 6, 5)], 0),
        ("2027-06-01 12:00", {}, [datetime(2027, 5, 1)], 0),  # no extension shortens the time
    ],
)
def test_penalty(submitted, changes, extensions, lost):
    late = Late(**RULE | changes)
    late_by = lateness(late, datetime.fromisoformat(submitted), extensions=extensions)
    assert penalty(late, late_by, Fraction(15), Fraction(20)).points == lost


@pytest.mark.parametrize(
    "changes",
    [
        {"penalty": 5},
        {"penalty": "150%"},
        {"grace": 10},
        {"grace": "10ms"},
        {"due": "01/06/2027"},
        {"timezone": None},
        {"timezone": "Leeds"},
    ],
)
def test_an_ambiguous_rule_is_refused(changes):
    with pytest.raises(ValidationError):
        Late(**RULE | changes)
