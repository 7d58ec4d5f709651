"""Labels from outside. The kernels check no bounds, so all that they assume is checked here."""

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine import census
from camgui.engine.pixels import frozen_copy
from camgui.errors import CamguiError


def checked_labels(
    labels: ArrayLike, shape: tuple[int, ...], count: int | None
) -> tuple[np.ndarray, int]:
    """A read-only copy of a jigsaw's labels, and the number of its pieces."""
    if np.ma.is_masked(labels):
        raise CamguiError("Some labels are masked: every pixel needs a piece.")
    try:
        given = np.asarray(labels)
    except ValueError:
        raise CamguiError("The labels' rows differ in length.") from None
    if given.shape != shape or given.dtype.kind not in "bui":
        raise CamguiError(
            f"Labels are integers of the image's shape {shape}, "
            f"not {given.dtype} of shape {given.shape}."
        )
    low, found = int(given.min()), int(given.max()) + 1
    if low or found > given.size:
        raise CamguiError(f"Labels run from 0 with no gaps, but these are {low} to {found - 1}.")
    if count is not None and count != found:
        raise CamguiError(f"The count is {count}, but the labels run from 0 to {found - 1}.")
    own = frozen_copy(given, np.int32)
    runs = census.find_runs(own)
    label_of_run = runs.piece.copy()
    label_of_part = np.empty(census.connect(runs), np.int32)
    label_of_part[runs.piece] = label_of_run
    parts = np.bincount(label_of_part)
    if parts.min() == 0:
        raise CamguiError(f"Labels run from 0 with no gaps, but no pixel has {parts.argmin()}.")
    if parts.max() > 1:
        raise CamguiError(
            f"Label {parts.argmax()} is in {parts.max()} separate parts: a piece must be "
            "connected through the sides of its pixels."
        )
    return own, found
