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
# Without reference counts, arrays pass between functions for free, but none can be created.
BARE_INLINE = {**_OPTIONS, "_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It may call only kernels of its own package."""
    return _cached(function, _OPTIONS)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call: with no Python wrapper it compiles sooner."""
    return cast(Function, numba.extending.register_jitable(**_OPTIONS)(function))


def bare_kernel(function: Function) -> Function:
    """A `kernel` that creates and returns no array, and so compiles and runs faster."""
    return _cached(function, {**_OPTIONS, "_nrt": False})


def bare_helper(function: Function) -> Function:
    """A `helper` that creates no array, inlined into its callers."""
    return cast(Function, numba.extending.register_jitable(**BARE_INLINE)(function))


def _cached(function: Function, options: dict[str, Any]) -> Function:
    with _config_lock:
        # numba reads the folder once, while decorating, so other users of numba keep theirs.
        previous = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(_cache_for(Path(inspect.getfile(function)).parent))
        try:
            compiled = numba.njit(
                function, cache=True, nogil=True, no_cfunc_wrapper=True, **options
            )
        finally:
            numba.config.CACHE_DIR = previous
    return cast(Function, compiled)


@functools.cache
def _cache_for(package: Path) -> Path:
    # numba would keep running old code after an edit to a callee in another file.
    digest = hashlib.sha256()
    for source in [Path(__file__), *sorted(package.rglob("*.py"))]:
        digest.update(source.read_bytes())
    return cache_folder() / "kernels" / f"{package.name}-{digest.hexdigest()[:16]}"
