"""Parsing source with syntax errors, so that each costs the innermost function that holds it.

Python reports only the first error, and often far from its cause. So the text is cut into
statements by indentation, and each is parsed alone. Line numbers never change.
"""

import ast
import keyword
import re

BROKEN = "__broken__"  # the parameter of a stub whose own header was lost
_DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+([^\W\d]\w*)")
_CONTINUATION = re.compile(r"\s*(?:(?:else|elif|except|finally)\b|[)\]}])")
_CELL = "# %% cell "
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


def _indent(line: str) -> int:
    return len(line := line.expandtabs()) - len(line.lstrip())


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


class Salvage:
    def __init__(self, name: str, source: str) -> None:
        self.name, self.lines = name, source.split("\n")
        self.notes: list[str] = []
        self.losses: dict[str, str] = {}

    def parse(self) -> ast.Module:
        try:
            return ast.parse("\n".join(self.lines), self.name)
        except _ERRORS:
            self._repair(0, len(self.lines), "")
            return ast.parse("\n".join([*self.lines, ""]), self.name)  # as `_error` saw it

    def _error(self, start: int, stop: int, margin: str) -> tuple[int, str] | None:
        """Why these lines don't parse as statements at this margin: a line number and a reason."""
        opening = ["if 1:", f"{margin}pass"] if margin else []
        try:
            ast.parse("\n".join([*opening, *self.lines[start:stop], ""]))
        except _ERRORS as error:
            shift = start - len(opening)
            reason = getattr(error, "msg", None) or str(error) or "too complex"
            reason = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + shift), reason)
            return min((getattr(error, "lineno", None) or len(opening) + 1) + shift, stop), reason
        return None

    def _next_statement(self, start: int, stop: int, margin: str) -> int:
        decorated, body = self.lines[start].lstrip().startswith("@"), 0
        for number in range(start + 1, stop):
            line = self.lines[number]
            if line.startswith(_CELL):
                return number
            if not _is_code(line) or _CONTINUATION.match(line):
                continue
            if _indent(line) > _indent(margin):
                if _indent(line) < body and _DEFINITION.match(line):
                    return number  # meant as a sibling, but indented by a stray space
                body = body or (_indent(line) if self.lines[number - 1].endswith(":") else 0)
            elif not decorated:
                return number
            else:
                decorated = line.lstrip().startswith("@")
        return stop

    def _repair(self, start: int, stop: int, margin: str, definitions_only: bool = False) -> None:
        while start < stop:
            if not _is_code(self.lines[start]):
                start += 1
                continue
            end = first_end = self._next_statement(start, stop, margin)
            error = self._error(start, end, margin)
            end, later = self._run_on(start, end, stop, margin, error)
            if error and later:
                # The error is in the longer statement, unless that swallows a definition.
                swallowed = self.lines[first_end:end]
                if _UNFINISHED.search(later[1]) or any(map(_DEFINITION.match, swallowed)):
                    end = first_end
                self._mend(start, end, margin, definitions_only)
            start = end

    def _run_on(
        self, start: int, end: int, stop: int, margin: str, error: tuple[int, str] | None
    ) -> tuple[int, tuple[int, str] | None]:
        """A string or a bracket may rightly run on past the margin: its end, and the error then."""

        def goes_on(line: int) -> bool:
            if not error or line >= stop or self.lines[line].startswith(_CELL):
                return False
            return not ("never closed" in error[1] and _DEFINITION.match(self.lines[line]))

        stride = 1  # doubles, or pasted data would be parsed again for each of its rows
        while error and _UNFINISHED.search(error[1]) and goes_on(end):
            further = end
            for _ in range(stride):
                if goes_on(further):
                    further = self._next_statement(further, stop, margin)
            found = self._error(start, further, margin)
            if stride == 1 or (found and found[0] == error[0] and _UNFINISHED.search(found[1])):
                end, error, stride = further, found, 2 * stride
            else:
                stride = 1
        return end, error

    def _mend(self, start: int, stop: int, margin: str, definitions_only: bool) -> None:
        code = [number for number in range(start, stop) if _is_code(self.lines[number])]
        header = next((n for n in code if not self.lines[n].lstrip().startswith("@")), start)
        definition = _DEFINITION.match(self.lines[header])
        body = self._body_start(start, header, stop, margin) if definition else None
        inner = margin + " "
        if definition and body:
            inner = self.lines[body][: -len(self.lines[body].lstrip())]
            self._repair(body, stop, inner, definitions_only=definition[1] == "def")
        elif not definition and not definitions_only:
            self._repair_definitions_within(code[1:], stop)
        if not (error := self._error(start, stop, margin)) or (definitions_only and not definition):
            return
        cause = f"{self.name}:{error[0]}: {error[1]}"
        stub = f"raise SyntaxError({cause!r})"
        if definition and definition[1] == "def":
            note = f"{cause}. The function {definition[2]} was left out."
            is_name = definition[2].isidentifier() and not keyword.iskeyword(definition[2])
            whole = f"{margin}def {definition[2] if is_name else BROKEN}(*{BROKEN}, **_): {stub}"
            start, kept = (body, inner + stub) if body else (start, whole)
            at = max(start, error[0] - 1)  # feedback quotes the line that raises
        else:
            note, kept, at = f"{cause}. This statement was left out.", f"{margin}pass", start
            bound = r"(?:^|\b(?:class|def|import|as)\s+)\s*([^\W\d]\w*)"
            for line in self.lines[start:stop]:
                self.losses |= dict.fromkeys(re.findall(bound, line), note)
        self.notes.append(note)
        self.lines[start:stop] = [kept if line == at else "" for line in range(start, stop)]

    def _repair_definitions_within(self, code: list[int], stop: int) -> None:
        """Functions under an `if` or a `try` are innermost too."""
        for number in code:
            if _DEFINITION.match(line := self.lines[number]):
                margin = line[: -len(line.lstrip())]
                later = (n for n in code if n > number and not _CONTINUATION.match(self.lines[n]))
                end = next((n for n in later if _indent(self.lines[n]) <= _indent(margin)), stop)
                self._repair(number, end, margin, definitions_only=True)

    def _body_start(self, start: int, header: int, stop: int, margin: str) -> int | None:
        """The first line of a definition's body, if its header is sound."""
        for number in range(header + 1, min(stop, header + 40)):
            line = self.lines[number]
            if _is_code(line) and _indent(line) > _indent(margin):
                self.lines[number] = line[: -len(line.lstrip())] + "pass"
                error = self._error(start, number + 1, margin)
                self.lines[number] = line
                if not error:
                    return number
        return None

    def stub_innermost(self, statement: ast.stmt, error: SyntaxError) -> bool:
        """Answer an error that only compiling finds, such as a `break` outside a loop."""
        line = error.lineno or 0
        holders = [
            node
            for node in ast.walk(statement)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            and node.body[0].lineno <= line <= (node.body[-1].end_lineno or 0)
        ]
        cause = f"{self.name}:{line}: {error.msg}"
        if not holders or any(note.startswith(cause) for note in self.notes):
            return False
        stub = ast.parse(f"raise SyntaxError({cause!r})")
        holders[-1].body = ast.increment_lineno(stub, line - 1).body
        self.notes.append(f"{cause}. The function {holders[-1].name} was left out.")
        return True
