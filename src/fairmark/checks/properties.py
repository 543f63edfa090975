"""Hypothesis, set up for grading."""

import os
from typing import Any

from hypothesis import HealthCheck, Phase, configuration, settings
from hypothesis.internal.conjecture import providers


def configure_hypothesis() -> None:
    # A deadline or a health check would fail right work on a slow machine.
    settings.register_profile(
        "fairmark",
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        print_blob=False,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
    )
    settings.load_profile("fairmark")
    configuration.set_hypothesis_home_dir(os.path.expanduser("~/.cache/fairmark/hypothesis"))
    # It draws on the literals of local modules, which could then appear in feedback.
    internals: Any = providers
    none = internals.Constants()
    internals._get_local_constants = lambda: none
