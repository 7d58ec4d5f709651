"""Laying a mask on its scan: by position in space where both have one, and otherwise by size."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from camgui.errors import CamguiError
from camgui.io.masks.model import DrawnOn, Mask
from camgui.io.read.grid import VoxelGrid
from camgui.io.read.pictures import upright, upright_shape
from camgui.io.scan import Scan
from camgui.outline.shapes.patch import Patch
from camgui.text import counted

ELSEWHERE = "by their headers, the mask does not lie where its scan does"
WHICH_WAY = "the mask does not say whether it fits the scan as it is stored or as it is shown"

_TURNS = {2: "mirroring", 3: "half turn", 4: "flip", 6: "quarter turn", 8: "quarter turn"}


def affines_for(mask: Scan, scan: Scan) -> tuple[np.ndarray, np.ndarray] | None:
    """The mask's and the scan's affines from (x, y, slice) to one space, or None to go by size."""
    if not (mask.grid and scan.grid) or mask.grid.uneven is not None:
        return None
    for own, other in itertools.product(_stated_affines(mask.grid), _stated_affines(scan.grid)):
        pair = shown_affine(mask, own), shown_affine(scan, other)
        corners = np.linalg.solve(pair[1], pair[0] @ _corners(mask))
        if np.abs(np.sort(corners) - np.sort(_corners(scan))).max() < 0.5:
            return pair
    # A mask that has the sform's own space was made from it. Others come from ITK or a scanner.
    other = scan.grid.affine if mask.grid.aligned else scan.grid.itk_affine
    pair = shown_affine(mask, mask.grid.affine), shown_affine(scan, other)
    within = _all_inside(np.linalg.solve(pair[1], pair[0] @ _corners(mask)), _sizes(scan))
    if not (mask.grid.placed and (scan.grid.placed or within)):
        return None
    same_size = sorted(_sizes(mask)) == sorted(_sizes(scan))
    if same_size and not mask.grid.affine[:3, 3].any():  # its writer dropped the scan's origin
        raise CamguiError(ELSEWHERE)
    return pair


def by_position(
    volume: np.ndarray, affines: tuple[np.ndarray, np.ndarray], scan: Scan, time: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Each of the scan's frames at one time, with the labels of a [slice, row, column] volume."""
    to_scan, sizes = np.linalg.solve(affines[1], affines[0]), _sizes(scan)
    frames = [(frame, plane) for frame, at, plane in planes(scan, affines[1]) if at == time]
    same_voxels = volume.shape[::-1] == sizes and np.allclose(to_scan, np.eye(4), atol=1e-4)
    if same_voxels and scan.grid and scan.grid.uneven is None:  # the usual case needs no sampling
        return ((frame, labels) for (frame, _), labels in zip(frames, volume, strict=False))
    laid = [(frame, sampled(volume, affines[0], plane, scan.shape)) for frame, plane in frames]
    if sizes[2] > 1:  # one slice of a series is expected to miss most of the mask
        for index, labels in enumerate(volume):
            used, left, top = Patch(labels != 0).trimmed()
            rows, columns = np.add(np.nonzero(used), [[top], [left]])
            points = np.array([columns, rows, np.full_like(rows, index), np.ones_like(rows)])
            if not _all_inside(to_scan @ points, sizes, margin=1):
                raise CamguiError(ELSEWHERE)
    if all(labels is None for _, labels in laid):
        raise CamguiError(ELSEWHERE)
    return ((frame, labels) for frame, labels in laid if labels is not None)


def planes(scan: Scan, affine: np.ndarray) -> list[tuple[int, int, np.ndarray]]:
    """Each frame's index, its time, and the matrix that takes its (x, y, 1) into space."""
    assert scan.grid
    slices, found = _sizes(scan)[2], []
    for frame in range(len(scan)):
        time, origin = frame // slices, affine @ [0, 0, frame % slices, 1]
        if scan.grid.uneven is not None:
            *origin[:3], time = scan.grid.uneven[frame]
        found.append((frame, int(time), np.column_stack([affine[:, :2], origin])))
    return found


def sampled(
    volume: np.ndarray, affine: np.ndarray, plane: np.ndarray, shape: tuple[int, int]
) -> np.ndarray | None:
    """The nearest voxel's label for each pixel of a plane, or None if it misses the volume."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    steps, indices, inside = np.linalg.solve(affine, plane)[2::-1], [], np.ones((1, 1), bool)
    for (along_x, along_y, start), size in zip(steps, volume.shape, strict=True):
        # Where the axes are parallel, an index depends on x or y alone, and stays a thin array.
        place = np.full((1, 1), start + 0.5)
        for step, pixels in ((along_x, columns), (along_y, rows)):
            place = place + step * pixels if abs(step) * pixels.size > 1e-3 else place
        index = np.floor(place).astype(np.intp)
        inside = inside & (index >= 0) & (index < size)
        if not inside.any():
            return None
        indices.append(index.clip(0, size - 1))
    return np.broadcast_to(volume[tuple(indices)] * inside, shape)


def in_voxel_order(voxels: np.ndarray, scan: Scan) -> np.ndarray:
    """The [i, j, k] or [i, j, k, time] voxels of a mask with no position, as the scan's frames."""
    frames = (scan.grid or VoxelGrid(np.eye(4))).to_frames(voxels)
    return np.concatenate(np.moveaxis(frames, 3, 0)) if frames.ndim == 4 else frames


def fitted(mask: Mask, scan: Scan, drawn_on: DrawnOn, frame: int | None) -> Mask:
    """The mask on the scan's own frames. A loop takes a mask of one frame only with `frame`."""
    stored_shape = upright_shape(*scan.shape, scan.orientation)
    if mask.shape not in (scan.shape, stored_shape):
        sizes = (f"{columns} × {rows}" for rows, columns in (mask.shape, scan.shape))
        raise CamguiError("the mask is {} pixels, and its scan is {}".format(*sizes))
    if mask.count != len(scan) and (mask.count > 1 or frame is None):
        frames = counted(mask.count, "frame")
        raise CamguiError(f"the mask has {frames}, and its scan has {len(scan)}")
    upright_already = mask.as_shown or mask.shape != stored_shape
    turn = 1 if upright_already or scan.orientation not in range(2, 9) else scan.orientation
    order = () if mask.as_shown or mask.count == 1 else scan.stored_order
    if (turn > 1 or order) and not drawn_on:
        cause = "the scan's slices are stored out of order"
        if turn > 1:
            named = _TURNS.get(turn, "mirrored turn")
            cause = f"the scan is shown with the {named} in its EXIF tag"
        raise CamguiError(f"{cause}, and {WHICH_WAY}")
    if drawn_on == "shown":
        turn, order = 1, ()
    if upright_shape(*mask.shape, turn) != scan.shape:
        raise CamguiError("the mask has the size of its scan as stored, before its EXIF turn")
    shown = dict(zip(order, itertools.count())) or {index: index for index in range(mask.count)}
    if mask.count != len(scan) and frame is not None:
        shown = {0: frame}

    def turned(patch: Patch) -> Patch:
        return Patch(upright(patch.in_frame(mask.shape), turn)).trimmed() if turn > 1 else patch

    segments = [
        replace(each, regions={shown[k]: turned(patch) for k, patch in each.regions.items()})
        for each in mask.segments
        if each.regions
    ]
    empty = mask.empty
    if empty is None:
        empty = frozenset(() if segments else range(mask.count))
    empty = frozenset(shown[index] for index in empty if index in shown)
    return Mask(segments, scan.shape, len(scan), True, empty, mask.notices)


def _stated_affines(grid: VoxelGrid) -> list[np.ndarray]:
    """The one or two positions that a file states."""
    return [grid.affine] if grid.qform is None else [grid.affine, grid.qform]


def _sizes(scan: Scan) -> tuple[int, int, int]:
    """Columns, rows and slices."""
    assert scan.grid
    return scan.shape[1], scan.shape[0], -(-len(scan) // scan.grid.times)


def _corners(scan: Scan) -> np.ndarray:
    return np.array([*itertools.product(*((0, size - 1) for size in _sizes(scan)), [1])], float).T


def _all_inside(points: np.ndarray, sizes: tuple[int, ...], margin: float = 0.5) -> bool:
    places = points[:3].T
    return bool((places > -margin).all() and (places < np.add(sizes, margin - 1)).all())


def shown_affine(scan: Scan, affine: np.ndarray | None = None) -> np.ndarray:
    """An affine of the file's voxels, by default ITK's, as one of (x, y, slice) on the screen."""
    assert scan.grid
    to_voxel = np.diag([0.0, 0, 0, 1])
    along = zip(scan.grid.axes[::-1], scan.grid.steps[::-1], _sizes(scan), strict=True)
    for column, (axis, step, size) in enumerate(along):
        to_voxel[axis, column], to_voxel[axis, 3] = step, (size - 1) * (step < 0)
    return (scan.grid.itk_affine if affine is None else affine) @ to_voxel
