"""The SQLite file: its format version, its transactions and its failures."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path
from typing import Any

from fairmark.errors import UsageError

FORMAT = 1
FILE_NAME = "fairmark.sqlite"
LOCK_WAIT_SECONDS = 120


class Store:
    """A connection, for one thread. Any number may be open on one file at once."""

    def __init__(self, folder: Path | None, *, create: bool = False) -> None:
        """Without a folder, it lasts only until it is closed."""
        self.path = folder / FILE_NAME if folder else Path(":memory:")
        if folder and create:
            # It holds hidden cases and everyone's work. SQLite's side files copy this mode.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)
        elif folder and not self.path.exists():
            raise UsageError(f"{folder} holds no results. Run `fairmark grade PATH` first.")
        try:
            self._connection = sqlite3.connect(
                self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None
            )
        except sqlite3.DatabaseError as error:
            raise self._failure(error) from error
        try:
            self._check_format()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def assignments(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT DISTINCT assignment FROM runs ORDER BY 1")]

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._failure(error) from error

    def value(self, query: str, *values: object) -> Any:
        """The first cell of the first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def insert(self, table: str, *values: object) -> int:
        """Add a row to a table that numbers its rows, and give the number."""
        self.rows(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", *values)
        return int(self.value("SELECT last_insert_rowid()"))

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All of it happens or none, and it sees one state. An inner one joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        self.rows("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.rows("COMMIT")
        finally:
            self._connection.rollback()

    def _check_format(self) -> None:
        if not self.value("PRAGMA user_version"):
            self._lay_out()
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise UsageError(
                f"{self.path} has format {found}, and this Fairmark reads up to {FORMAT}. "
                "Upgrade Fairmark, or name another folder with --results."
            )

    def _lay_out(self) -> None:
        # SQLite does not wait for the lock that this needs, and another run may be starting too.
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                self.rows("PRAGMA journal_mode = WAL")
                break
            except UsageError as error:
                if "is locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        schema = (resources.files(__package__) / "schema.sql").read_text(encoding="utf-8")
        with self.transaction():
            if not self.value("PRAGMA user_version"):
                for statement in schema.split(";\n"):
                    self.rows(statement)
                self.rows(f"PRAGMA user_version = {FORMAT}")

    def _failure(self, error: sqlite3.DatabaseError) -> UsageError:
        return UsageError(f"{self.path}: {error}. What was saved before has not been touched.")
