"""NIfTI and NRRD volumes, as slices that are turned the way a radiologist sees them."""

import gzip
import io
import math
from dataclasses import replace
from typing import Any

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count
from camgui.io.read.grid import Grid
from camgui.io.read.units import millimetres, rescaled, seconds, times_from, whole_scale
from camgui.io.scan import Scan, check_size
from camgui.io.source import Source
from camgui.study.calibration import Scale

_MOST_VOXELS = 2**30  # a volume is held in memory
_AS_STORED = np.array([-1, -1, 1])  # in RAS: columns run to the patient's left, rows to the back
_NRRD_SPACES = {"ras": (1, 1, 1), "las": (-1, 1, 1)}  # any other is taken as LPS, as ITK does
_SPATIAL, _COLOURS = ("domain", "space", "???", "none"), ("color", "vector")


def open_nifti(source: Source) -> Scan:
    import nibabel

    file: Any = source.open()
    if source.read_at(0, 2) == b"\x1f\x8b":
        file = gzip.GzipFile(fileobj=file)
    second_version = file.read(8)[4:] == b"n+2\0"
    file.seek(0)
    image: Any = (nibabel.Nifti2Image if second_version else nibabel.Nifti1Image).from_stream(file)
    header, proxy = image.header, image.dataobj
    _check_voxels(image.shape)
    voxels = proxy.get_unscaled()
    if voxels.dtype.names:
        voxels = np.stack([voxels[band] for band in "RGB"], -1)
        voxels = voxels.reshape(*(*image.shape, 1, 1, 1)[:4], -1)
    voxels = voxels.reshape(*(*voxels.shape, 1, 1, 1)[:4], -1)
    length_unit, time_unit = header.get_xyzt_units()
    zooms = np.abs(header["pixdim"][1:5]).astype(float)
    placed = header["sform_code"] or header["qform_code"]
    affine = image.affine.copy() if placed else np.diag([*(zooms[:3] * _AS_STORED), 1])
    sides = np.linalg.norm(affine[:3, :3], axis=0)
    affine[:3] *= millimetres(length_unit) or 1  # most writers leave the unit out, and mean mm
    scan = _volume(voxels, affine, zooms[3] * seconds(time_unit), length_unit != "unknown")
    spanned = np.greater(voxels.shape[:3], 1)
    if scan.scale.trusted and not np.allclose(sides[spanned], zooms[:3][spanned], rtol=0.01):
        doubtful = replace(scan.scale, reason="the file's two scales disagree")
        scan = replace(scan, scale=doubtful, slice_spacing=None)
    stored, line = scan.decode, (float(proxy.slope), float(proxy.inter))
    return replace(scan, decode=lambda index: rescaled(stored(index), *line))


def open_nrrd(source: Source) -> Scan:
    import nrrd

    file: Any = io.BytesIO(source.open().read())
    header = nrrd.read_header(file)
    _check_voxels(header["sizes"].tolist())
    # The library would open any path that the header gives, so it never sees one.
    if [header.pop(key) for key in ("data file", "datafile") if key in header]:
        if source.detached is None:
            raise EOFError
        file = io.BytesIO(source.detached.open().read())
    voxels = nrrd.read_data(header, file)
    space, others = _nrrd_axes(header)
    kinds = [kind.lower() for kind in header.get("kinds", [""] * voxels.ndim)]
    colour = [axis for axis in others if kinds[axis].endswith(_COLOURS)][:1]
    time = [axis for axis in others if axis not in colour]
    if len(time) > 1 or len(space) < 2:
        raise CamguiError("its axes are not those of an image, a loop or a volume")
    sizes = voxels.shape
    voxels = voxels.transpose(*space, *time, *colour).reshape(
        *[*(sizes[axis] for axis in space), 1][:3], sizes[time[0]] if time else 1, -1
    )
    spacings = header.get("spacings", np.full(len(sizes), np.nan))
    units = header.get("units", [""] * len(sizes))
    interval = spacings[time[0]] * seconds(units[time[0]]) if time else 0
    stated = header.get("space units") or [units[axis] for axis in space]
    affine = _nrrd_affine(header, space, spacings, [millimetres(unit or "mm") for unit in stated])
    return _volume(voxels, affine, interval, any(stated) or "space" in header)


def _nrrd_axes(header: dict[str, Any]) -> tuple[list[int], list[int]]:
    """The axes that run through space, and the others."""
    axes = range(header["dimension"])
    kinds = header.get("kinds", ["domain"] * len(axes))
    space = [axis for axis in axes if kinds[axis].lower() in _SPATIAL]
    if "space directions" in header:
        directions = header["space directions"]
        space = [axis for axis in space if np.isfinite(np.array(directions[axis], float)).all()]
    return space[:3], [axis for axis in axes if axis not in space[:3]]


def _nrrd_affine(
    header: dict[str, Any], space: list[int], spacings: np.ndarray, units: list[float]
) -> np.ndarray:
    """All zeros in the plane, if the header gives no lengths."""
    affine = np.eye(4)
    for column, axis in enumerate(space):
        if "space directions" in header:
            direction = header["space directions"][axis][:3]
            affine[:3, column] = [*direction, 0][:3]
        else:
            affine[column, column] = np.nan_to_num(spacings[axis])
    affine[:3, 3] = [*header.get("space origin", [0, 0]), 0][:3]
    name = header.get("space", "").lower()
    name = "".join(word[0] for word in name.split("-")) if "anterior" in name else name
    signs = _NRRD_SPACES.get(name[:3], _AS_STORED)
    affine[:3] *= np.multiply(signs, [*units, 1, 1][:3])[:, None]
    return affine


def _check_voxels(sizes: list[int] | tuple[int, ...]) -> None:
    if math.prod(sizes) > _MOST_VOXELS:
        raise CamguiError(
            f"the volume is over the limit of {_MOST_VOXELS // 10**6:,} million voxels"
        )


def _volume(voxels: np.ndarray, affine: np.ndarray, interval: float, has_unit: bool) -> Scan:
    """`voxels` are [i, j, k, time, band], and `interval` is in seconds."""
    if voxels.dtype.kind not in "iuf" or voxels.shape[4] not in (1, 3, 4):
        raise CamguiError("its voxels are neither grey nor RGB")
    known = np.isfinite(affine).all(axis=0) & affine[:3].any(axis=0)
    affine = np.where(known, affine, np.diag([*_AS_STORED, 1]))
    grid = Grid.upright(affine, voxels.shape[:3], times=voxels.shape[3])
    frames = grid.to_frames(voxels[..., :3] if voxels.shape[4] > 1 else voxels[..., 0])
    slices, rows, columns, times = frames.shape[:4]
    check_size(rows, columns)
    check_count(count := slices * times)
    through, down, across = (affine[:3, axis] for axis in grid.axes)
    dx, dy = float(np.linalg.norm(across)), float(np.linalg.norm(down))
    scale = whole_scale((rows, columns), dx, dy, "the file's voxel spacing")
    # A volume may well have voxels of 1 mm, but then it says what its unit or its place is.
    unit_sides = np.allclose([dx, dy, float(np.linalg.norm(through))], 1)
    if not known[list(grid.axes[1:])].all():
        scale = Scale(reason="the file gives no scale")
    elif unit_sides and not affine[:3, 3].any() and (slices == 1 or not has_unit):
        scale = Scale(reason="the file's voxel spacing is a placeholder")
    elif abs(across @ down) > 0.01 * dx * dy:
        scale = Scale(reason="the file's slices are sheared", aspect=dy / dx)
    stacked = scale.trusted and slices > 1 and times == 1 and known[grid.axes[0]]
    return Scan(
        "volume",
        (rows, columns),
        count,
        lambda index: frames[index % slices, :, :, index // slices],
        scale=scale,
        frame_times=times_from(np.arange(count) // slices * interval, count),
        axis="time" if slices == 1 else "slice" if times == 1 else "mixed",
        slice_spacing=float(abs(through @ np.cross(across, down)) / (dx * dy)) if stacked else None,
        grid=grid,
    )
