"""Which libraries to load before any sandbox is forked."""

import re
from collections.abc import Collection, Iterable
from importlib.util import find_spec

NUMERIC = frozenset({"numpy", "pandas", "scipy", "sklearn", "matplotlib"})
_MODULE_OF = {
    "scikit-learn": "sklearn",
    "scikit-image": "skimage",
    "pillow": "PIL",
    "pyyaml": "yaml",
}
# The template is not confined, so a submission must not make it run these parts of a library.
_NOT_FOR_USE = {"conftest", "distutils", "experimental", "f2py", "setup", "testing", "tests"}
_FROM = re.compile(r"from +([\w.]{1,99}) +import +\(?([\w, ]{1,999})")
_IMPORT = re.compile(r"\bimport +([\w., ]{1,999})")
_DOTTED = re.compile(r"\b(?:scipy|sklearn|matplotlib)\.[a-z]\w*")


def module_of(requirement: str) -> str:
    """The name by which a required library is imported."""
    return _MODULE_OF.get(requirement.lower(), requirement.replace("-", "_"))


def is_installed(requirement: str) -> bool:
    if find_spec(module_of(requirement).partition(".")[0]):
        return True
    from importlib import metadata

    return any(metadata.distributions(name=requirement))


def imported(sources: Iterable[bytes], libraries: Collection[str] = NUMERIC) -> list[str]:
    """The parts of `libraries` that the sources seem to import. A wrong guess costs only time."""
    names: set[str] = set()
    for source in sources:
        for line in source.replace(b"\0", b"").decode("latin-1").splitlines():
            line = line.partition("#")[0]
            if "import" not in line:
                names.update(_DOTTED.findall(line) if "scipy." in line else ())
            elif found := _FROM.search(line):
                names.update(f"{found[1]}.{name}" for name in found[2].replace(",", " ").split())
                names.add(found[1])
            elif found := _IMPORT.search(line):
                names.update(found[1].replace(",", " ").split())
            names.update(["numpy"] if "np." in line else ())
    parts = {tuple(name.split(".")[:2]) for name in names}
    return sorted(
        ".".join(path)
        for path in parts
        if path[0] in libraries and path[-1][:1].isalpha() and path[-1] not in _NOT_FOR_USE
    )[:200]
