"""Creep-and-Merge segmentation, outlines and corners.

Points are (x, y) with whole numbers at pixel centres; arrays are [row, column].
The public names are listed in `__init__.pyi` and load on first use, so that importing the
package costs nothing and never loads Qt.
"""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from camgui.release import version

        return version()
    return _load(name)
