"""The engine's results. Importing this file loads no compiler."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class Jigsaw:
    """An image cut into 4-connected pieces, labelled 0 to `count` - 1."""

    pixels: np.ndarray
    labels: np.ndarray
    count: int
    _derived: dict[Any, Any] = field(default_factory=dict, repr=False)

    def derived(self, compute: Callable[["Jigsaw"], Derived]) -> Derived:
        """`compute(self)`, worked out once and kept with the jigsaw. Any thread may call."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]
