"""A Jupyter notebook as the source of a module."""

import json
import re

from fairmark.values.text import decode

PYTHON_CELL_MAGICS = frozenset({"time", "timeit", "capture", "prun"})
CELL_MAGIC = re.compile(r"\s*%%(\w+)")
WRITEFILE = re.compile(r"\s*%%(?:write)?file +(-a +|--append +)?(?:\S*/)?(\w+\.py)[ \r]*\n")
TIMED = re.compile(r"(\s*(?:[\w.,\s]+=\s*)?)%time\s+(\S.*)")
RUN = re.compile(r"%run +(?:-i +)?[\"']?(?:\./)?(\w+)\.(?:py|ipynb)[\"']?\s*")
NOT_PYTHON = re.compile(
    r"""[!%?]                            # a shell line, a magic or a request for help
      | [\w.,\s]+=\s*[!%]                # files = !ls
      | [\w.]+\?\??\s*$                  # np.mean?
      | (pip3?|conda)\s+install\b""",
    re.VERBOSE,
)
TOKEN = re.compile(r"""\\.?|'''|\"\"\"|['"#()\[\]{}]""")


def modules_of(content: bytes, name: str) -> dict[str, bytes]:
    """The modules that its cells write; and itself as `name`, unless that is one of them."""
    written: dict[str, list[str]] = {}
    for source in _code_cells(content):
        if magic := WRITEFILE.match(source):
            if not magic[1]:
                written.pop(magic[2], None)
            written.setdefault(magic[2], []).append(f"{source[magic.end() :]}\n")
    if name not in written:
        written[name] = [to_module(content)]
    return {file: "".join(parts).encode(errors="replace") for file, parts in written.items()}


def to_module(content: bytes) -> str:
    """The code cells, each after a line `# %% cell N`, and each with the lines it had."""
    lines = []
    for number, source in enumerate(_code_cells(content), 1):
        lines += [f"# %% cell {number}", *_python(source)]
    return "".join(f"{line}\n" for line in lines)


def _code_cells(content: bytes) -> list[str]:
    try:
        cells = json.loads(decode(content), strict=False)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except json.JSONDecodeError as error:
        cause = f"its JSON breaks at line {error.lineno}" if content.strip() else "it is empty"
    except (KeyError, TypeError, RecursionError):
        cause = "it has no list of cells in the format of Jupyter 4 or later"
    raise ValueError(f"The notebook cannot be read: {cause}. Save it again from Jupyter.")


def _python(source: str) -> list[str]:
    lines = re.split(r"\r\n?|\n", source.rstrip())
    magic = CELL_MAGIC.match(source)
    if magic and magic[1] not in PYTHON_CELL_MAGICS:
        return [f"# {line}" for line in lines]
    # Jupyter lets a whole cell be indented.
    margin = _indent(next((line for line in lines if line.strip()[:1] not in ("", "#")), ""))
    python = []
    statement = _Statement()
    in_magic = False
    for line in (line.removeprefix(margin) for line in lines):
        if not statement.is_open and (timed := TIMED.fullmatch(line)):
            line = timed[1] + timed[2]
        elif not statement.is_open and (run := RUN.fullmatch(line)):
            line = f"from {run[1]} import *"
        if in_magic or (not statement.is_open and NOT_PYTHON.match(line.lstrip())):
            # `pass` keeps a block whole; at the top level it would displace `from __future__`.
            filler = "pass  " if _indent(line) and not in_magic else ""
            python.append(f"{_indent(line)}{filler}# {line.strip()}")
            in_magic = line.endswith("\\")
        else:
            python.append(line)
            statement.read(line)
    return python


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class _Statement:
    """Whether the next line goes on inside a string or brackets, where % and != are Python's.

    The tokenize module would stop at the first syntax error, and broken cells must be read too.
    """

    def __init__(self) -> None:
        self.quote = ""
        self.depth = 0
        self.is_open = False

    def read(self, line: str) -> None:
        token = ""
        for token in TOKEN.findall(line):
            if self.quote:
                self.quote = "" if token.startswith(self.quote) else self.quote
            elif token == "#":
                break
            elif token[0] in "'\"":
                self.quote = token
            else:
                self.depth += (token in "([{") - (token in ")]}")
        continued = token == "\\"
        if len(self.quote) == 1 and not continued:
            self.quote = ""
        self.is_open = bool(self.quote) or self.depth > 0 or continued
