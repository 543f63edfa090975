"""The rubric's data entries, as one case sees them. Touching a hidden one makes the case hidden."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from fairmark.errors import StaffFault, suggestion

if TYPE_CHECKING:
    from fairmark.rubric.assignment import Assignment
    from fairmark.values.table import Table

ATTRIBUTES = ("X", "y", "rows", "columns", "text", "path", "stem")
WITHOUT_LABELS = {"X", "columns"}


class NeedsSecrets(BaseException):
    """A case asked for hidden data while its sandbox was still public. It is run again later."""


class Data:
    def __init__(
        self, assignment: "Assignment", secret: bool, place: Callable[[str, bytes], None]
    ) -> None:
        self._assignment, self._secret, self._place = assignment, secret, place
        self.touched_secrets = False  # or, while public, the public copy of one
        self.touched_labels = False  # hidden ones

    def __getattr__(self, name: str) -> "Entry":
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: str) -> "Entry":
        entries = self._assignment.rubric.data
        if name not in entries:
            raise StaffFault(f'The rubric has no data entry "{name}". {suggestion(name, entries)}')
        self.touched_secrets |= bool(entries[name].hidden)
        if not (self._secret or entries[name].file):
            raise NeedsSecrets
        return Entry(self, name, self._secret and bool(entries[name].hidden))


class Entry:
    """Every attribute is a fresh copy."""

    def __init__(self, data: Data, name: str, hidden: bool) -> None:
        self._data, self._name, self._hidden = data, name, hidden
        self._settings = data._assignment.rubric.data[name]

    def __repr__(self) -> str:
        return self._name

    def _table(self) -> "Table":
        return self._data._assignment.table(self._name, self._hidden)

    def _note_labels(self) -> None:
        self._data.touched_labels |= self._hidden and self._settings.label is not None

    def _content(self) -> bytes:
        self._note_labels()
        return self._data._assignment.data_file(self._name, self._hidden)

    @property
    def X(self) -> Any:
        return self._table().X

    @property
    def y(self) -> Any:
        self._note_labels()
        return self._table().y

    @property
    def columns(self) -> list[str]:
        return list(self._table().columns)

    @property
    def rows(self) -> list[list[str]]:
        self._note_labels()
        return [list(row) for row in self._table().rows]

    @property
    def text(self) -> str:
        from fairmark.values.text import decode

        return decode(self._content())

    @property
    def path(self) -> str:
        """The file's name in the sandbox's working folder."""
        name, content = (
            str(self._settings.hidden if self._hidden else self._settings.file),
            self._content(),
        )
        if self._hidden:
            self._data._place(name, content)
        return name

    @property
    def stem(self) -> str:
        return str(PurePosixPath(self.path).with_suffix(""))
