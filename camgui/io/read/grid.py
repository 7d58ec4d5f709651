"""How a volume's voxels lie in the patient, and how they are turned to be shown."""

import itertools
from dataclasses import dataclass

import numpy as np

LPS = np.array([-1, -1, 1])  # turns RAS into DICOM's and ITK's LPS, and back

# For slices across x, y and z of RAS: the axes along which slices, rows and columns run.
_VIEWS = ((0, 2, 1), (1, 2, 0), (2, 1, 0))
_FORWARD = ((-1, -1, -1), (-1, -1, -1), (1, -1, -1))


@dataclass(frozen=True, eq=False)
class VoxelGrid:
    """Where a scan's voxels lie in the patient.

    `affine` takes the file's own voxel (i, j, k, 1) to RAS millimetres, as in NIfTI.

    `axes` are the file's axes along which slices, rows and columns run, and `steps` are -1
    where they run backwards. With several `times`, the frames are all the slices of each in turn.

    `placed` is false if the file gives no position, or only a converter's placeholder. A NIfTI
    file's `affine` may be `aligned` to another space than the scanner's. If it has a `qform` too,
    ITK and 3D Slicer use that in its place.
    DICOM frames that are unevenly spaced, or not in that order, each have an `uneven` row of
    their first pixel's x, y and z, and the index of their time.
    """

    affine: np.ndarray
    axes: tuple[int, ...] = (2, 1, 0)
    steps: tuple[int, ...] = (1, 1, 1)
    times: int = 1
    placed: bool = True
    aligned: bool = False
    qform: np.ndarray | None = None
    uneven: np.ndarray | None = None

    @classmethod
    def upright(cls, affine: np.ndarray, sizes: tuple[int, ...], times: int = 1) -> "VoxelGrid":
        """The patient's left is on the right, and their front or their head is at the top.

        The slices are the ones that were acquired, if the file shows which, or else axial.
        """
        sides = np.linalg.norm(affine[:3, :3], axis=0)
        cosines = np.abs(affine[:3, :3]) / sides
        # For each of x, y and z, the file's axis that runs most nearly along it.
        along = max(itertools.permutations(range(3)), key=lambda p: cosines[(0, 1, 2), p].sum())
        if 1 in sizes:
            normal = along.index(2 - sizes[::-1].index(1))
        else:
            normal = along.index(2) if sides[2] > 1.01 * sides[:2].max() else 2
        axes = tuple(along[world] for world in _VIEWS[normal])
        signs = np.where(affine[_VIEWS[normal], axes] < 0, -1, 1) * _FORWARD[normal]
        return cls(affine, axes, tuple(signs.tolist()), times)

    @property
    def itk_affine(self) -> np.ndarray:
        return self.affine if self.qform is None else self.qform

    @property
    def is_turned(self) -> bool:
        """Whether the frames are shown flipped or cut otherwise than the file stores them."""
        return self.axes != (2, 1, 0) or min(self.steps) < 0

    def to_frames(self, voxels: np.ndarray) -> np.ndarray:
        """An array indexed [i, j, k, ...] as one indexed [slice, row, column, ...]."""
        return self._flipped(np.moveaxis(voxels, self.axes, (0, 1, 2)))

    def to_voxels(self, frames: np.ndarray) -> np.ndarray:
        """A mask for each frame, in the file's own order: [i, j, k], or [i, j, k, time]."""
        if self.times > 1:
            frames = np.moveaxis(frames.reshape(self.times, -1, *frames.shape[1:]), 0, 3)
        return np.moveaxis(self._flipped(frames), (0, 1, 2), self.axes)

    def _flipped(self, frames: np.ndarray) -> np.ndarray:
        return frames[tuple(slice(None, None, step) for step in self.steps)]
