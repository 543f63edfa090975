"""The verbs. Each module defines one Check, whose verb is the module's name."""

import importlib
import pkgutil

from fairmark.checks.check import Check

VERBS = [module.name for module in pkgutil.iter_modules(__path__)]


def check_for(verb: str) -> type[Check]:
    module = importlib.import_module(f"{__name__}.{verb}")
    return next(
        member
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Check) and verb in member.model_fields
        if member.__module__ == module.__name__
    )
