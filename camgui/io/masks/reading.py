"""A mask file as whole numbers, laid on its scan's frames."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from camgui.errors import CamguiError
from camgui.io.masks.classes import COLOUR
from camgui.io.read.formats import file_kind, read_scan
from camgui.io.read.grid import Grid
from camgui.io.scan import Scan

_FEW_VALUES, _MOST_VALUES = 16, 2000


def read_labels(path: Path, scan: Scan, frame: int | None) -> Iterator[tuple[int, np.ndarray]]:
    """Each frame's index and labels. A loop takes a mask of one frame only with `frame`."""
    mask = read_scan(path)
    stack = _in_voxel_order(mask, scan) if mask.grid else _palette_indices(path, mask)
    count, shape = (len(mask), mask.shape) if stack is None else (len(stack), stack.shape[1:])

    def read(index: int) -> np.ndarray:
        return _values(mask.picture(index) if stack is None else stack[index])

    if shape != scan.shape:
        sizes = (f"{columns} × {rows}" for rows, columns in (shape, scan.shape))
        raise CamguiError("the mask is {} pixels, and its scan is {}".format(*sizes))
    if count == 1 and frame is not None:
        yield frame, read(0)
    elif count == len(scan):
        yield from ((index, read(index)) for index in range(count))
    else:
        frames = f"{count} frame{'s' * (count > 1)}"
        raise CamguiError(f"the mask has {frames}, and its scan has {len(scan)}")


def _in_voxel_order(mask: Scan, scan: Scan) -> np.ndarray | None:
    """A volume is shown by where it lies. One that says nothing of that follows its scan."""
    if mask.grid is None or (scan.grid and _lie_alike(mask, scan)):
        return None
    voxels = mask.grid.to_voxels(np.array([mask.frame(index) for index in range(len(mask))]))
    frames = (scan.grid or Grid(np.eye(4))).to_frames(voxels)
    if scan.grid and mask.scale.trusted and frames.shape[1:3] == scan.shape:
        raise CamguiError("by their headers, the mask does not lie where its scan does")
    return np.concatenate(np.moveaxis(frames, 3, 0)) if frames.ndim == 4 else frames


def _lie_alike(mask: Scan, scan: Scan) -> bool:
    """Whether their first and last voxels, as shown, are within half a voxel of each other."""
    ends, reach = [], 0.0
    for volume in (mask, scan):
        assert volume.grid
        grid, index = volume.grid, np.ones((2, 4))
        sizes = (len(volume) // grid.times, *volume.shape)
        for axis, step, size in zip(grid.axes, grid.steps, sizes, strict=True):
            index[:, axis] = [0, size - 1][::step]
        ends.append(index @ grid.affine.T)
        reach = np.linalg.norm(grid.affine[:3, :3], axis=0).min() / 2
    return bool(np.abs(ends[0] - ends[1]).max() < reach)


def _palette_indices(path: Path, mask: Scan) -> np.ndarray | None:
    """In a picture with a palette, the labels are not the colours that are shown."""
    if len(mask) > 1 or file_kind(path) not in ("PNG", "GIF", "BMP", "TIFF"):
        return None
    try:
        with Image.open(path) as image:
            if image.mode != "P" or image.size != mask.shape[::-1]:
                return None
            indices = np.asarray(image)
            black = np.asarray(image.convert("RGB")).max(axis=2) == 0
    except OSError:  # a TIFF of a kind that only the scan's reader knows
        return None
    # A program that shrinks files may have put the black background anywhere in the palette.
    return None if black.any() and not black[indices == 0].all() else indices[None]


def _values(picture: np.ndarray) -> np.ndarray:
    if picture.ndim == 3:
        colours = picture >> 8 if picture.dtype == np.uint16 else picture
        packed = colours.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
        picture = np.where(packed, packed + COLOUR, 0)
    if not 0 <= picture.min() <= picture.max() < 2**31 or (
        picture.dtype.kind == "f" and (picture % 1).any()
    ):
        raise CamguiError("the mask's values are not all whole numbers from 0 up")
    labels = picture.astype(np.min_scalar_type(int(picture.max())))
    values, sizes = np.unique(labels[labels > 0], return_counts=True)
    if len(values) > _FEW_VALUES:
        # A class covers an area. The shades of a photograph, or of a blurred edge, are scattered.
        here = labels[:-1, :-1]
        inner = here[(here > 0) & (here == labels[1:, :-1]) & (here == labels[:-1, 1:])]
        if np.median(np.bincount(np.searchsorted(values, inner), None, len(values)) / sizes) < 0.2:
            raise CamguiError(
                f"the mask has {len(values)} shades, as a photograph or a JPEG does; "
                "save it as PNG, with one value for each class"
            )
    if len(values) > _MOST_VALUES:
        raise CamguiError(f"the mask has {len(values):,} values, and the limit is {_MOST_VALUES:,}")
    return labels
