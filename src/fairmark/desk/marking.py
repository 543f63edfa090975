"""Marking one check across the class."""

import secrets
import time
from collections import Counter
from dataclasses import replace
from fractions import Fraction

from flask import redirect, request
from flask.typing import ResponseReturnValue

from fairmark.checks.settings import exact
from fairmark.desk.roll import Student, needs_person, sameness
from fairmark.desk.visit import Visit
from fairmark.desk.work import Work
from fairmark.errors import UsageError
from fairmark.marks.result import rounded
from fairmark.store.current import Mark
from fairmark.store.marking import Conflict, is_same_work
from fairmark.store.records import Decision, Item

OPEN_SECONDS = 300  # for which other markers pass over an answer that one has opened
MAX_TEXT = 10_000
MAX_POINTS = 1_000_000
DRAWN_AHEAD = 2


def mark(visit: Visit, id_: str, check: str) -> ResponseReturnValue:
    student, tab = visit.student(id_, check), request.args.get("tab")
    visit.desk.open_marks[visit.who] = (visit.name, check, id_), time.monotonic()
    work = Work(visit, student, check, tab)
    return _page(visit, student, check, work=work, pane=work.pane(), tab=tab)


def draw_ahead(visit: Visit, id_: str, check: str) -> ResponseReturnValue:
    """The page asks for this as it opens, so that PDFs and code are ready when they are wanted."""
    later, tab = _after(visit, id_, visit.waiting(check))[:DRAWN_AHEAD], request.args.get("tab")
    return [picture for student in later for picture in Work(visit, student, check, tab).prepare()]


def save(visit: Visit, id_: str, check: str) -> ResponseReturnValue:
    """Gives the parts of the page that a save changes."""
    student, form = visit.student(id_, check), request.form
    twins = [twin.partition(" ") for twin in form.getlist("twin")] if "together" in form else []
    seen = {visit.student(twin).marks.name: version for twin, _, version in twins}
    seen[student.marks.name] = form["version"]  # last, so that the history names this one
    decision = Decision(
        _points("points"),
        tuple(form.getlist("item")),
        "full" in form,
        _text("comment"),
        _text("reason"),
    )
    is_blank = replace(decision, reason="") == Decision()
    # With nothing to take away, a reason typed before its mark makes no history.
    before = student.marks.checks[check]
    if not is_blank or before.decision or before.version != form["version"]:
        visit.marking.decide(check, seen, None if is_blank else decision, visit.who)
    del visit.students
    saved = visit.student(id_, check)
    # The reply carries a new version, which must not cover what this marker has not seen.
    now = saved.marks.checks[check]
    stands = now.decision.as_given == decision if now.decision else is_blank
    if not stands or not is_same_work(now.version, before.version):
        raise Conflict("This changed again just as you saved.")
    return _page(visit, saved, check, work=None, tab=request.args.get("tab"))


def move_on(visit: Visit, check: str) -> ResponseReturnValue:
    """To the next answer that needs a person, in this check or else in the checks after it."""
    after, checks = request.args.get("after", ""), list(visit.rubric.checks)
    if not after and (students := visit.waiting(check) or visit.answering(check)):
        free = [student for student in students if not _others_at(visit, check, student)]
        return redirect(visit.url("mark", id_=(free or students)[0].id, check=check))
    at = checks.index(check) + 1 if check in checks else 0
    for other in dict.fromkeys([check, *checks[at:], *checks[:at]]):
        waiting = visit.waiting(other)
        for student in _after(visit, after, waiting) if other == check else waiting:
            if not _others_at(visit, other, student):
                tab = request.args.get("tab") if other == check else None
                return redirect(visit.url("mark", id_=student.id, check=other, tab=tab))
    return redirect(visit.url("questions"))


def put_item(visit: Visit, id_: str, check: str) -> ResponseReturnValue:
    """Add, change or remove an item or a reusable comment."""
    visit.student(id_, check)
    item = None if "remove" in request.form else Item(check, _text("text"), _points("points"))
    if item and not item.text:
        raise UsageError("Give the item some words. Students read them.")
    key = request.form.get("key") or secrets.token_hex(8)
    visit.marking.put_item(key, item, request.form.get("seen", 0, int), visit.who)
    return redirect(visit.url("mark", id_=id_, check=check, tab=request.args.get("tab")), 303)


def _page(visit: Visit, student: Student, check: str, **values: object) -> str:
    own, everyone = student.marks.checks[check], visit.answering(check)
    marks = [other.marks.checks[check] for other in everyone]
    same = sameness(own, visit.rubric)
    twins = [
        (other, theirs)
        for other, theirs in zip(everyone, marks, strict=True)
        if same and other is not student and sameness(theirs, visit.rubric) == same
    ]
    items = [
        c for c in visit.marking.in_force("item").values() if c.value and c.value.check == check
    ]
    at = [other.id for other in everyone].index(student.id)
    return visit.page(
        "mark.html",
        student=student,
        id_=check,
        check=visit.rubric.checks.get(check),
        mark=own,
        twins=twins,
        items=items,
        uses=Counter(key for mark in marks if mark.decision for key in mark.decision.items),
        others=_others_at(visit, check, student),
        position=at + 1,
        count=len(everyone),
        done=len(everyone) - sum(map(needs_person, marks)),
        previous=everyone[at - 1],
        following=everyone[(at + 1) % len(everyone)],
        typed=_typed,
        points=_points_shown(own),
        **values,
    )


def _after(visit: Visit, id_: str, students: list[Student]) -> list[Student]:
    """These students from the one after `id_`, round to the one before."""
    places = {other: place for place, other in enumerate(visit.students)}
    start, others = places.get(id_, -1), (student for student in students if student.id != id_)
    return sorted(others, key=lambda student: places[student.id] < start)


def _others_at(visit: Visit, check: str, student: Student) -> list[str]:
    here, since = (visit.name, check, student.id), time.monotonic() - OPEN_SECONDS
    opened = visit.desk.open_marks.copy().items()
    return [who for who, (place, at) in opened if who != visit.who and place == here and at > since]


def _text(field: str) -> str:
    text = request.form.get(field, "").replace("\r\n", "\n").strip()
    if len(text) > MAX_TEXT:
        raise UsageError(f"The {field} is over the limit of {MAX_TEXT:,} characters.")
    return text


def _points(field: str) -> Fraction | None:
    if not (text := _text(field)):
        return None
    try:
        points = exact(text.replace("\N{MINUS SIGN}", "-").replace(",", "."))
    except ValueError:
        points = None
    if points is None or text.endswith("%") or abs(points) > MAX_POINTS:
        raise UsageError(f'"{text[:20]}" is not a number of points, such as 2, -0.5 or 1/3.')
    return points


def _points_shown(mark: Mark) -> Fraction | None:
    """A mark that no longer fits is shown as it now counts, so that it can be kept."""
    if not (decision := mark.decision):
        return None
    is_whole_mark = decision.points and not (decision.items or decision.from_full)
    return mark.result.score if is_whole_mark else decision.points


def _typed(points: Fraction | None) -> str:
    """Points as a field shows them, so that saving it again changes nothing."""
    if points is None:
        return ""
    return str(rounded(points) if (100 * points).denominator == 1 else points)
