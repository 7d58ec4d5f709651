"""The kernels that the self-contained app carries, so that its first start compiles nothing.

They are compiled for x86-64 processors with AVX2. Any other processor compiles its own.
"""

import functools

from camgui.folders import RESOURCES

FOLDER = RESOURCES / "kernels"
TARGET = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
"""The environment in which numba makes them, and in which it accepts them."""


@functools.cache
def usable() -> bool:
    """Whether this installation carries kernels that this processor can run."""
    return FOLDER.is_dir() and suit_this_processor()


def suit_this_processor() -> bool:
    import numpy as np

    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    return "X86_V3" in [*extensions.get("baseline", ()), *extensions.get("found", ())]
