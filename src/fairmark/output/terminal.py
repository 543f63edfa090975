"""One result, as a TA or a student reads it in a terminal."""

from fractions import Fraction

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fairmark.marks.feedback import FOLLOW_THROUGH
from fairmark.marks.result import CheckResult, Result, pending_points, rounded
from fairmark.values.show import printable

COLOURS = {
    "passed": "green",
    "partial": "yellow",
    "failed": "red",
    "pending": "cyan",
    "error": "magenta",
}


def plain(text: str, style: str = "") -> Text:
    """Text that is neither markup nor terminal control."""
    return Text(printable(text), style)


def marks_text(score: Fraction | None, out_of: Fraction) -> str:
    return f"{'-' if score is None else rounded(score)} / {rounded(out_of)}"


def print_result(result: Result, title: str = "", *, for_staff: bool = True) -> None:
    console = Console(highlight=False)
    console.print(plain(f"{result.submission}: {title or result.assignment}", "bold"))
    console.print(_table(result))
    for check in result.checks:
        if text := _explanation(check, for_staff):
            name = f"{check.id} {check.title}".strip()
            heading = f"{name}: {check.status}, {marks_text(check.score, check.max_score)}"
            _section(console, plain(heading, COLOURS[check.status]), text)
    if remarks := dict.fromkeys((*result.flags, *result.notes) if for_staff else result.notes):
        _section(console, plain("Flags" if for_staff else "Notes", "bold"), "\n".join(remarks))


def _section(console: Console, heading: Text, text: str) -> None:
    console.print(heading)
    # Wrapping is left to the terminal, so that a call can be copied whole.
    console.print(plain("".join(f"  {line}\n" for line in text.splitlines())), soft_wrap=True)


def _table(result: Result) -> Table:
    table = Table("Question", box=box.SIMPLE_HEAD)
    table.add_column("Marks", justify="right")
    table.add_column("")
    for question, checks in result.questions().items():
        scores = [check.score for check in checks if check.score is not None]
        out_of = sum((check.max_score for check in checks), Fraction(0))
        states = {check.status for check in checks}
        judged = states - {"pending"}
        status = "error" if "error" in states else judged.pop() if len(judged) == 1 else "partial"
        words = [plain(status, COLOURS[status])] if states != {"pending"} else []
        if pending := pending_points(checks):
            words.append(plain(f"{rounded(pending)} pending", COLOURS["pending"]))
        name = question + " (bonus)" * all(check.bonus for check in checks)
        total = sum(scores, Fraction(0)) if scores else None
        table.add_row(plain(name), marks_text(total, out_of), Text(", ").join(words))
    open_marks = [f"{rounded(result.pending)} pending"] * bool(result.pending)
    open_marks += ["incomplete: see the errors"] * result.has_error
    score = result.score if any(check.score is not None for check in result.checks) else None
    table.add_row()
    table.add_row("Total", marks_text(score, result.max_score), ", ".join(open_marks), style="bold")
    return table


def _explanation(check: CheckResult, for_staff: bool) -> str:
    if check.status == "passed" and not any(o.credit < 1 for o in check.outcomes):
        return check.feedback if FOLLOW_THROUGH in check.feedback else ""
    if (
        check.status == "pending"
        and check.cap is None
        and not any(o.detail for o in check.outcomes)
    ):
        return "" if for_staff or not check.hidden else check.feedback
    if not for_staff:
        return check.feedback
    if check.status == "error":
        return check.staff_feedback
    # The student's words, and then whatever more staff may know.
    staffs = [line.removeprefix("Hidden: ") for line in check.staff_feedback.splitlines()]
    more = [line for line in staffs if line not in check.feedback]
    private = "\n".join(f"  {line}" for line in more)
    return f"{check.feedback}\nFor staff only:\n{private}" if more else check.feedback
