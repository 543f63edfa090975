"""The templates and the look that the reports and the desk share."""

from collections.abc import Sequence
from fractions import Fraction
from importlib import resources

import jinja2
from markupsafe import Markup

from fairmark.intake.submission import Person
from fairmark.marks.result import rounded
from fairmark.values.show import clipped, counted, printable

STYLE = (resources.files(__package__) / "templates" / "look.css").read_text(encoding="utf-8")


def environment(*packages: str) -> jinja2.Environment:
    """Templates from these packages and this one. Whatever they print is escaped."""
    loaders = [jinja2.PackageLoader(package) for package in (*packages, __package__)]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_printed,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(counted=counted, clipped=clipped, percent="{:.0%}".format)
    templates.globals["style"] = Markup(STYLE)
    return templates


def _printed(value: object) -> object:
    if isinstance(value, Fraction):
        return rounded(value)
    return printable(value) if type(value) is str else value


def names_of(people: Sequence[Person], submission: str) -> str:
    return ", ".join(person.name for person in people if person.name) or submission
