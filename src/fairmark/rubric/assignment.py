"""A rubric together with the staff files that it refers to."""

import importlib.util
import re
import sys
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from fairmark.course import Course, read_folder
from fairmark.errors import StaffFault
from fairmark.intake.match import Work
from fairmark.intake.names import is_pattern
from fairmark.intake.sources import defined_in, python_sources
from fairmark.rubric.document import Document, read_document
from fairmark.rubric.load import load_rubric
from fairmark.rubric.model import Rubric

if TYPE_CHECKING:
    from fairmark.values.table import Table

T = TypeVar("T")
_FROM_IMPORT = re.compile(r"(?m)^from (\w+) import (\([^)]*|[\w, ]*)")
_VARIABLE = re.compile(rb"(?m)^(\w+) *=")


@dataclass(frozen=True, eq=False)
class Assignment:
    """Its files are read once, so that a whole class is graded against the same ones."""

    name: str
    course: Course
    rubric: Rubric
    document: Document  # for the line of any setting
    reference: Mapping[str, bytes]
    provided: Mapping[str, bytes]
    hidden: Mapping[str, bytes]
    _cache: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def load(cls, course: Course, name: str) -> "Assignment":
        spec = course.spec(name)
        document = read_document(spec, f"specs/{spec.name}")
        folders = (course.reference(name), course.handout(name), course.hidden_data(name))
        return cls(name, course, load_rubric(document), document, *map(read_folder, folders))

    @property
    def graders_folder(self) -> Path:
        return self.course.graders(self.name)

    @cached_property
    def modules(self) -> list[str]:
        """The submitted files to import: not scripts, unless the reference's has a guard."""
        programs = {file for check in self.rubric.checks.values() for file in check.programs()}
        programs -= {file for file in programs if b"__main__" in self.reference.get(file, b"")}
        files = [file for file in self.rubric.submit if file.endswith(".py")]
        return [file for file in files if file not in programs and not is_pattern(file)]

    @cached_property
    def reference_work(self) -> Work:
        return Work(dict(self.reference))

    @property
    def reference_modules(self) -> dict[str, bytes]:
        return self.reference_work.sources

    @cached_property
    def _model_sources(self) -> dict[str, bytes]:
        """The modules to submit, as the reference has them; in a handout, as the starter does."""
        files = self.reference_modules or python_sources(self.provided)
        return {name: files[name] for name in self.rubric.submit if name in files}

    @cached_property
    def asked(self) -> dict[str, set[str]]:
        """The functions and classes of each module to submit."""
        code = self._model_sources
        variables = {found.decode() for c in code.values() for found in _VARIABLE.findall(c)}
        return {name: defined_in(source) - variables for name, source in code.items()}

    @cached_property
    def borrowed(self) -> dict[str, str]:
        """The names that the submitted modules import from provided ones, each with its module."""
        return {
            name: module
            for source in self._model_sources.values()
            for module, names in _FROM_IMPORT.findall(source.decode())
            if f"{module}.py" in self.provided and f"{module}.py" not in self.rubric.submit
            for name in re.findall(r"\w+", names)
        }

    @property
    def has_reference_code(self) -> bool:
        return bool(self.reference_modules)

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(*arguments)`, worked out once for this assignment."""
        if (key := (function, *arguments)) not in self._cache:
            self._cache[key] = function(*arguments)
        found: T = self._cache[key]
        return found

    def data_file(self, entry: str, hidden: bool) -> bytes:
        settings = self.rubric.data[entry]
        files, name = (self.hidden, settings.hidden) if hidden else (self.provided, settings.file)
        if name is None or name not in files:
            raise StaffFault(f"{self._data_label(entry, hidden)} is missing.")
        return files[name]

    def table(self, entry: str, hidden: bool) -> "Table":
        from fairmark.values.table import read_table

        settings, label = self.rubric.data[entry], self._data_label(entry, hidden)
        content = self.data_file(entry, hidden)
        return self.cached(read_table, content, label, settings.header, settings.label)

    def _data_label(self, entry: str, hidden: bool) -> str:
        settings = self.rubric.data[entry]
        folder, name = ("hidden_data", settings.hidden) if hidden else ("handouts", settings.file)
        return f"{folder}/{self.name}/{name}"

    def staff_function(self, selector: str) -> Callable[..., Any]:
        """The function that `file.py::name` names in graders/NAME/."""
        file, _, name = selector.partition("::")
        try:
            function: Callable[..., Any] = getattr(
                self.cached(_load, self.graders_folder / file), name
            )
        except Exception as error:
            raise StaffFault(f"{selector} cannot be loaded: {error}") from None
        return function


def _load(path: Path) -> object:
    spec: Any = importlib.util.spec_from_file_location(f"staff {path}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # never from stale bytecode
    return module
