"""Where the program's resources and the user's files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel holds the resources inside the package; a clone holds them beside it.
RESOURCES = (
    _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
)


def data_folder() -> Path:
    """Saved work, settings and the error log."""
    return Path(os.environ.get("CAMGUI_DATA") or platformdirs.user_data_dir("camgui", False))


def cache_folder() -> Path:
    """Compiled kernels: safe to delete."""
    return Path(os.environ.get("CAMGUI_CACHE") or platformdirs.user_cache_dir("camgui", False))
