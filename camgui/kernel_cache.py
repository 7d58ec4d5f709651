"""Compiled kernels on disk: one checked file each, under a hash of their package's sources.

numba's own cache keeps running old code after an edit to a callee in another file, and one
damaged file in it stops every later start.
"""

import contextlib
import functools
import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from camgui.folders import cache_folder

_ROOT = Path(__file__).parent


class KernelCache(caching.NullCache):
    """What a numba dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._folder = _folder_for(function.__module__.split(".")[1])

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            packed = zlib.decompress(self._path(signature, context.codegen()).read_bytes())
        except (OSError, zlib.error):  # missing or damaged: compile it again
            return None
        return numba.core.compiler.CompileResult._rebuild(context, *pickle.loads(packed))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        packed = zlib.compress(serialize.dumps(result._reduce()), 1)
        with contextlib.suppress(OSError):  # a full disk costs only the next start's time
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(signature, result.codegen).write_bytes(packed)

    def _path(self, signature: Any, codegen: Any) -> Path:
        target = (signature, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        digest = hashlib.sha256(repr(target).encode()).hexdigest()
        return self._folder / f"{self._name}-{digest[:16]}"


@functools.cache
def _folder_for(package: str) -> Path:
    digest = hashlib.sha256(f"{numba.__version__} {sys.implementation.cache_tag}".encode())
    for source in [_ROOT / "jit.py", *sorted((_ROOT / package).rglob("*.py"))]:
        digest.update(source.read_bytes())
    return cache_folder() / "kernels" / f"{package}-{digest.hexdigest()[:16]}"
