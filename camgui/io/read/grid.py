"""How a volume's voxels lie in the patient, and how they are turned to be shown."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Grid:
    """`affine` takes the file's own voxel (i, j, k, 1) to RAS millimetres, as in NIfTI.

    `axes` are the file's axes along which slices, rows and columns run, and `steps` are -1
    where they run backwards.
    """

    affine: np.ndarray
    axes: tuple[int, ...] = (2, 1, 0)
    steps: tuple[int, ...] = (1, 1, 1)

    def to_frames(self, voxels: np.ndarray) -> np.ndarray:
        """An array indexed [i, j, k, ...] as one indexed [slice, row, column, ...]."""
        return self._flipped(np.moveaxis(voxels, self.axes, (0, 1, 2)))

    def to_voxels(self, frames: np.ndarray) -> np.ndarray:
        """The reverse of `to_frames`: a stack of masks in the file's own order."""
        return np.moveaxis(self._flipped(frames), (0, 1, 2), self.axes)

    def _flipped(self, frames: np.ndarray) -> np.ndarray:
        return frames[tuple(slice(None, None, step) for step in self.steps)]
