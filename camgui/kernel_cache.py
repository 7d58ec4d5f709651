"""Compiled kernels on disk: one checked file each, under a hash of their package's sources.

numba's own cache keeps running old code after an edit to a callee in another file, and one
damaged file in it stops every later start. numba has no public way to replace it, so
pyproject.toml allows only the versions whose private names this has been tested with.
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

from camgui import precompiled
from camgui.folders import cache_folder

_ROOT = Path(__file__).parent


class KernelCache(caching.NullCache):
    """What a numba dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._package = _package_key(function.__module__.split(".")[1])
        self._folder = cache_folder() / "kernels"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for folder in (precompiled.FOLDER, self._folder):
            with contextlib.suppress(OSError, zlib.error):  # missing or damaged: compile it again
                packed = (folder / self._file_name(signature, context.codegen())).read_bytes()
                parts = pickle.loads(zlib.decompress(packed))
                return numba.core.compiler.CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        packed = zlib.compress(serialize.dumps(result._reduce()), 1)
        path = self._folder / self._file_name(signature, result.codegen)
        with contextlib.suppress(OSError):  # a full disk costs only the next start's time
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(packed)

    def _file_name(self, signature: Any, codegen: Any) -> str:
        target = (self._name, signature, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        return f"{self._package}/{hashlib.sha256(repr(target).encode()).hexdigest()[:24]}"


@functools.cache
def _package_key(package: str) -> str:
    digest = hashlib.sha256(f"{numba.__version__} {sys.implementation.cache_tag}".encode())
    for source in [_ROOT / "jit.py", *sorted((_ROOT / package).rglob("*.py"))]:
        digest.update(source.read_bytes())
    return f"{package}-{digest.hexdigest()[:16]}"
