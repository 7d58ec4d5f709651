"""Creep-and-Merge segmentation, outlines and corners.

Points are (x, y) with whole numbers at pixel centres; arrays are [row, column].
The public names are listed in `__init__.pyi` and load on first use, so that importing the
package costs nothing and never loads Qt.
"""

import importlib
import re
from pathlib import Path

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: home for home, name in re.findall(r"from (\S+) import \W*(\w+)", _STUB)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return importlib.import_module(".release", __name__).version()
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
