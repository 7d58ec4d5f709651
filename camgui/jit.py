"""How kernels are compiled: GIL-free, and cached on a hash of their package's sources."""

import functools
import hashlib
import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from camgui.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Reassociation lets sums vectorise; NaN and infinity keep their meaning.
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp"}}
_config_lock = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It may call only kernels of its own package."""
    with _config_lock:
        # numba reads the folder once, while decorating, so other users of numba keep theirs.
        previous = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(_cache_for(Path(inspect.getfile(function)).parent))
        try:
            compiled = numba.njit(
                function, cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS
            )
        finally:
            numba.config.CACHE_DIR = previous
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call: with no Python wrapper it compiles sooner."""
    return cast(Function, numba.extending.register_jitable(**_OPTIONS)(function))


@functools.cache
def _cache_for(package: Path) -> Path:
    # numba would keep running old code after an edit to a callee in another file.
    digest = hashlib.sha256()
    for source in [Path(__file__), *sorted(package.rglob("*.py"))]:
        digest.update(source.read_bytes())
    return cache_folder() / "kernels" / f"{package.name}-{digest.hexdigest()[:16]}"
