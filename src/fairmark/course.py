"""Where a course keeps its files."""

from dataclasses import dataclass
from pathlib import Path

from fairmark.errors import UsageError, suggestion

STAFF_FOLDERS = ("specs", "reference", "graders", "hidden_data")


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, named: Path | None, *near: Path) -> "Course":
        """The named course, or the nearest one above the working folder or any of `near`."""
        starts = [start.resolve() for start in (Path.cwd(), *near)]
        above = [folder for start in starts for folder in (start, *start.parents)]
        for folder in [named.resolve()] if named else above:
            if (folder / "specs").is_dir():
                return cls(folder)
        place = f"in {named}" if named else "here or above"
        raise UsageError(
            f"There is no specs/ folder {place}. "
            "Name the course with --course DIR, or start one with `fairmark new NAME`."
        )

    def specs(self) -> dict[str, Path]:
        files = sorted((self.root / "specs").iterdir())
        return {
            file.stem: file
            for file in files
            if file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith(".")
        }

    def spec(self, name: str) -> Path:
        specs = self.specs()
        if name not in specs:
            raise UsageError(f'specs/ has no assignment "{name}". {suggestion(name, specs)}')
        return specs[name]

    def reference(self, name: str) -> Path:
        return self.root / "reference" / name

    def graders(self, name: str) -> Path:
        return self.root / "graders" / name

    def hidden_data(self, name: str) -> Path:
        return self.root / "hidden_data" / name

    def handout(self, name: str) -> Path:
        return self.root / "handouts" / name

    def results(self, named: Path | None) -> Path:
        return named or self.root / "results"


def read_folder(folder: Path) -> dict[str, bytes]:
    """A staff folder's files by relative name, without caches and dot files."""
    files = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in files.items()
        if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in name.parts)
    }
