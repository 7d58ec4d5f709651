"""How kernels are compiled: GIL-free, and cached."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from camgui import precompiled
from camgui.kernel_cache import KernelCache

if precompiled.usable():
    os.environ.update(precompiled.TARGET)
    numba.config.reload_config()

Function = TypeVar("Function", bound=Callable[..., Any])

# Reassociation lets sums vectorise; NaN and infinity keep their meaning.
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp"}}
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
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(function, nogil=True, no_cfunc_wrapper=True, **options)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)
