"""Making chance repeatable, even for generators that were given no seed."""

import os
import random
import sys
from typing import Any

_entropy = random.Random(0)


def install() -> None:
    """Feed everything that asks the system for entropy from one stream. NumPy asks `random`."""
    seed_from_system = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_from_system(self, _entropy.getrandbits(128) if a is None else a, version)

    # `random` reseeds itself after a fork through the method that it bound at import.
    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random.random.__self__.seed  # type: ignore[attr-defined]
    os.urandom = random._urandom = _entropy.randbytes  # type: ignore[attr-defined]


def reset(seed: int) -> None:
    _entropy.seed(f"entropy {seed}")
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)
