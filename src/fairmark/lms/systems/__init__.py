"""One module for each system: its TITLE, `uploads` for its export and `layout` for its sheet.

A function that may also match another system's files is named in the module's TRIED_LAST.
"""

import functools
import importlib
import pkgutil
from types import ModuleType


@functools.cache
def offering(function: str) -> list[ModuleType]:
    """The systems that have this function, in the order in which to try them."""
    names = (found.name for found in pkgutil.iter_modules(__path__, f"{__name__}."))
    systems = [module for module in map(importlib.import_module, names) if function in vars(module)]
    return sorted(systems, key=lambda system: vars(system).get("TRIED_LAST") == function)
