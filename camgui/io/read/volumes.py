"""NIfTI, NRRD and MetaImage volumes, as slices that are turned the way a radiologist sees them."""

import gzip
import io
import math
import re
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count
from camgui.io.read.grid import LPS, VoxelGrid
from camgui.io.read.units import millimetres, rescaled, seconds, times_from, whole_scale
from camgui.io.scan import Scan, check_size
from camgui.io.source import Source
from camgui.study.calibration import Scale

_MOST_VOXELS = 2**30  # a volume is held in memory
_NRRD_SPACES = {"ras": (1, 1, 1), "las": (-1, 1, 1)}  # any other is taken as LPS, as ITK does
_SPATIAL, _COLOURS = ("domain", "space", "???", "none"), ("color", "vector")
_METAIMAGE_TYPES = {
    **{"CHAR": "i1", "SHORT": "i2", "INT": "i4", "LONG": "i4", "LONG_LONG": "i8"},
    **{"UCHAR": "u1", "USHORT": "u2", "UINT": "u4", "ULONG": "u4", "ULONG_LONG": "u8"},
    **{"FLOAT": "f4", "DOUBLE": "f8"},
}
_SCANNER = 1  # among NIfTI's codes for a space


def nifti_image(source: Source) -> Any:
    """A NIfTI file as nibabel opens it, with its voxels not yet read."""
    import nibabel

    file: Any = source.open()
    if source.read_at(0, 2) == b"\x1f\x8b":
        file = gzip.GzipFile(fileobj=file)
    second_version = file.read(8)[4:] == b"n+2\0"
    file.seek(0)
    return (nibabel.Nifti2Image if second_version else nibabel.Nifti1Image).from_stream(file)


def open_nifti(source: Source) -> Scan:
    image = nifti_image(source)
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
    affine = image.affine.copy() if placed else np.diag([*(zooms[:3] * LPS), 1])
    sides = np.linalg.norm(affine[:3, :3], axis=0)
    in_mm = np.diag([millimetres(length_unit) or 1] * 3 + [1])  # most writers leave the unit out
    interval = zooms[3] * seconds(time_unit)
    scan = _volume(voxels, in_mm @ affine, interval, length_unit != "unknown", bool(placed))
    if scan.grid and header["sform_code"] > _SCANNER:
        qform = in_mm @ header.get_qform() if header["qform_code"] else None
        scan = replace(scan, grid=replace(scan.grid, aligned=True, qform=qform))
    spanned = np.greater(voxels.shape[:3], 1)
    if scan.scale.trusted and not np.allclose(sides[spanned], zooms[:3][spanned], rtol=0.01):
        doubtful = replace(scan.scale, reason="the file's two scales disagree")
        scan = replace(scan, scale=doubtful, slice_spacing=None)
    stored, rescale = scan.decode, (float(proxy.slope), float(proxy.inter))
    return replace(scan, decode=lambda index: rescaled(stored(index), *rescale))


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
    has_unit = any(stated) or "space" in header
    return _volume(voxels, affine, interval, has_unit, "space directions" in header)


def open_metaimage(source: Source) -> Scan:
    """ITK's own format: lines of `key = value`, and then the voxels or the name of their file."""
    head = re.match(rb"(?s).*?^ElementDataFile *=.*?(\n|\Z)", source.read_at(0, 2**16), re.M)
    if head is None:
        raise EOFError
    header = dict(re.findall(r"(?m)^\s*(\w+) *= *(.*\S)", head[0].decode("latin-1")))

    def numbers(*keys: str, otherwise: Any) -> np.ndarray:
        stated = next((header[key].split() for key in keys if key in header), otherwise)
        return np.array(stated, float)

    def is_true(*keys: str) -> bool:
        return any(header.get(key, "").lower() in ("true", "t", "1") for key in keys)

    sizes = [int(size) for size in header["DimSize"].split()]
    bands, count = int(header.get("ElementNumberOfChannels", 1)), len(sizes)
    _check_voxels([*sizes, bands])
    if not 2 <= count <= 4 or ("BinaryData" in header and not is_true("BinaryData")):
        raise CamguiError("its voxels are not the binary ones of an image, a loop or a volume")
    order = ">" if is_true("BinaryDataByteOrderMSB", "ElementByteOrderMSB") else "<"
    dtype = np.dtype(order + _METAIMAGE_TYPES[header["ElementType"].removeprefix("MET_")])
    length = math.prod(sizes) * bands * dtype.itemsize
    stored = (
        source.detached.open().read() if source.detached else source.open().read()[head.end() :]
    )
    if is_true("CompressedData"):
        stored = zlib.decompressobj(wbits=47).decompress(stored, length)  # zlib or gzip
    elif skipped := int(header.get("HeaderSize", 0)):
        stored = stored[skipped:] if skipped > 0 else stored[-length:]
    voxels = np.frombuffer(stored, dtype, length // dtype.itemsize)
    voxels = np.moveaxis(voxels.reshape([bands, *sizes, 1, 1][:5], order="F"), 0, 4)
    axes = numbers("TransformMatrix", "Orientation", "Rotation", otherwise=np.eye(count))
    sides = numbers("ElementSpacing", "ElementSize", otherwise=np.ones(count))
    origin = numbers("Offset", "Position", "Origin", otherwise=np.zeros(count))
    affine, n = np.eye(4), min(count, 3)
    affine[:n, :n], affine[:n, 3] = (axes.reshape(count, count).T * sides)[:n, :n], origin[:n]
    affine[:3] *= LPS[:, None]
    return _volume(voxels, affine, 0, has_unit=False, placed=True)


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
    """The affine from voxels to RAS millimetres. An axis that has no length is all zeros."""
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
    signs = _NRRD_SPACES.get(name[:3], LPS)
    affine[:3] *= np.multiply(signs, [*units, 1, 1][:3])[:, None]
    return affine


def _check_voxels(sizes: list[int] | tuple[int, ...]) -> None:
    if math.prod(sizes) > _MOST_VOXELS:
        raise CamguiError(
            f"the volume is over the limit of {_MOST_VOXELS // 10**6:,} million voxels"
        )


def _volume(
    voxels: np.ndarray, affine: np.ndarray, interval: float, has_unit: bool, placed: bool
) -> Scan:
    """A scan of voxels indexed [i, j, k, time, band], whose times are `interval` seconds apart."""
    if voxels.dtype.kind not in "iuf" or voxels.shape[4] not in (1, 3, 4):
        raise CamguiError("its voxels are neither grey nor RGB")
    known = np.isfinite(affine).all(axis=0) & affine[:3].any(axis=0)
    affine = np.where(known, affine, np.diag([*LPS, 1]))
    grid = VoxelGrid.upright(affine, voxels.shape[:3], times=voxels.shape[3])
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
        grid=replace(grid, placed=placed and (not unit_sides or bool(affine[:3, 3].any()))),
    )
