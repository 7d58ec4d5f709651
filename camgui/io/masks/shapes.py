"""Masks that are lists of shapes: labelme, COCO, YOLO, and archives of ImageJ ROIs or of PNGs."""

import base64
import io
import math
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from camgui.errors import CamguiError
from camgui.io.masks.model import Mask, Request, Segment
from camgui.io.read.pictures import upright_shape
from camgui.io.scan import Scan, check_size
from camgui.outline.shapes.geometry import Ellipse
from camgui.outline.shapes.patch import EMPTY, Patch, fill

JsonObject = dict[str, Any]

_BOXES = "it has boxes, and no outlines"
_LINES = "lines and points were left out"
_OUR_ENTRY = re.compile(r"(\d{4,}) (.+?)(?: \((?:check|unreviewed)\))?")  # frame, name and status


def read_labelme(record: JsonObject, request: Request) -> Mask:
    """Shapes with one label and group are one structure. labelme applies a photograph's turn."""
    shape = _stated_shape(record.get("imageHeight"), record.get("imageWidth"), request.scan)
    found: dict[object, Segment] = {}
    notices = []
    for number, item in enumerate(record["shapes"]):
        points, kind = np.array(item["points"], float), item.get("shape_type") or "polygon"
        if kind == "mask":
            with Image.open(io.BytesIO(base64.b64decode(item["mask"]))) as picture:
                inside = np.asarray(picture.convert("L")) > 0
            patch = Patch(inside, *points[0].astype(int).tolist()).reframed(0, 0, *shape[::-1])
        elif kind == "circle":  # its centre, and a point on it
            (x, y), width = points[0], 2 * math.dist(points[0], points[1])
            patch = _filled([Ellipse(x, y, width, width, 0).curve(360)], shape)
        elif kind == "rectangle":
            (left, top), (right, bottom) = points.min(axis=0) - 0.5, points.max(axis=0) + 0.5
            patch = _filled([[(left, top), (right, top), (right, bottom), (left, bottom)]], shape)
        elif kind in ("polygon", "oriented_rectangle"):
            patch = _filled([points], shape)
        else:
            notices = [_LINES]
            continue
        name, group = str(item["label"]), item.get("group_id")
        if name not in ("_background_", "__ignore__"):
            key = (name, number) if group is None else (name, "group", group)
            _add(found.setdefault(key, Segment({}, 0, name)), 0, patch)
    if notices and not found:
        raise CamguiError("it has lines or points, and no outlines")
    return Mask(list(found.values()), shape, as_shown=True, notices=notices)


def read_coco(
    images: Sequence[tuple[JsonObject, list[JsonObject]]],
    categories: Mapping[Any, str],
    request: Request,
) -> Mask:
    """One scan's COCO images, each with its annotations. Ours have one for each frame of a loop."""
    first, scan = images[0][0], request.scan
    shape = _stated_shape(first.get("height"), first.get("width"), scan)
    found: dict[object, Segment] = {}
    empty = set()
    for image, annotations in images:
        frame = int(image.get("frame", 1)) - 1
        if not 0 <= frame < len(scan):
            raise CamguiError(f"it has a frame {frame + 1}, and its scan has {len(scan)}")
        if not annotations:
            empty.add(frame)
        for item in annotations:
            if not (drawn := item.get("segmentation")):
                raise CamguiError(_BOXES)
            if isinstance(drawn, dict):
                patch = _from_run_lengths(drawn["counts"], shape)
            else:  # whole numbers are at the corners of pixels
                patch = _filled([np.reshape(each, (-1, 2)) - 0.5 for each in drawn], shape)
            category = item["category_id"]
            value = category if isinstance(category, int) and category > 0 else 0
            key = category, item.get("track_id", id(item))
            _add(found.setdefault(key, Segment({}, value, categories[category])), frame, patch)
    count = len(scan) if "frame" in first else 1
    return Mask(list(found.values()), shape, count, "mm_per_pixel" in first, frozenset(empty))


def read_yolo(text: str, names: Mapping[int, str], request: Request) -> Mask:
    """A line for each outline: its class from 0, then x and y as shares of the width and height."""
    scan, _, drawn_on, _ = request
    shape = scan.shape if drawn_on == "shown" else upright_shape(*scan.shape, scan.orientation)
    segments = []
    for number, *shares in (line.split() for line in text.splitlines() if line.strip()):
        if len(shares) < 6:
            raise CamguiError(_BOXES)
        points = np.array(shares[: len(shares) // 2 * 2], float).reshape(-1, 2)  # less any score
        if np.abs(points - 0.5).max() > 1:
            raise CamguiError("its coordinates are not shares of the picture, from 0 to 1")
        value = int(float(number)) + 1
        segments.append(Segment({}, value, names.get(value, "")))
        _add(segments[-1], 0, _filled([points * shape[::-1] - 0.5], shape))
    return Mask(segments, shape)


def holds_outlines(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        names = (entry.rpartition(".") for entry in archive.namelist())
        return any(
            end == "roi" or (end == "png" and _OUR_ENTRY.fullmatch(it)) for it, _, end in names
        )


def read_archive(path: Path, request: Request) -> Mask:
    """An ImageJ ROI set, or our own PNG for each outline. Entries of one name are one structure."""
    found: dict[object, Segment] = {}
    scan = request.scan
    shape, notices, placed = scan.shape, [], True
    with zipfile.ZipFile(path) as archive:
        for entry in archive.namelist():
            stem, _, suffix = entry.rpartition(".")
            ours = _OUR_ENTRY.fullmatch(stem)
            if suffix == "png" and ours:
                with Image.open(io.BytesIO(archive.read(entry))) as picture:
                    shape, frame = _stated_shape(picture.height, picture.width, scan), int(ours[1])
                    patch: Patch | None = Patch(np.asarray(picture) > 0)
            elif suffix == "roi":
                frame, patch = _read_roi(archive.read(entry), shape)
            else:
                continue
            if frame > len(scan):
                raise CamguiError(f"it has a frame {frame}, and its scan has {len(scan)}")
            if patch is None:
                notices = [_LINES]
                continue
            # ImageJ names an ROI by its place, such as 0001-0120-0085, unless the user does.
            name = ours[2] if ours else re.sub(r"^[-\d]+$", "", stem)
            segment = Segment({}, 0 if name else 1, re.sub(r" #\d+$", "", name))
            _add(found.setdefault(name or entry, segment), max(frame - 1, 0), patch)
            placed = placed and frame > 0
    if not found:
        raise CamguiError("it has lines or points, and no outlines")
    return Mask(list(found.values()), shape, len(scan) if placed else 1, True, notices=notices)


def _read_roi(content: bytes, shape: tuple[int, int]) -> tuple[int, Patch | None]:
    """Its place in the stack from 1, or 0 for none, and its pixels if it is an area."""
    from roifile import ROI_TYPE, ImagejRoi

    roi = ImagejRoi.frombytes(content)
    frame = roi.position or max(roi.z_position, roi.t_position)
    if roi.roitype == ROI_TYPE.OVAL:
        x, y = (roi.left + roi.right) / 2, (roi.top + roi.bottom) / 2
        curves = [Ellipse(x, y, roi.right - roi.left, roi.bottom - roi.top, 0).curve(360)]
    elif roi.roitype in (ROI_TYPE.POLYGON, ROI_TYPE.RECT, ROI_TYPE.FREEHAND, ROI_TYPE.TRACED):
        curves = list(roi.coordinates(multi=True))
    else:
        return frame, None
    return frame, fill([np.asarray(curve, float) - 0.5 for curve in curves], shape)


def _stated_shape(rows: int | None, columns: int | None, scan: Scan) -> tuple[int, int]:
    """The size that a file states for its image, or else the scan's."""
    shape = (int(rows), int(columns)) if rows and columns else scan.shape
    check_size(*shape)
    return shape


def _add(segment: Segment, frame: int, patch: Patch) -> None:
    if (both := patch.trimmed().plus(segment.regions.get(frame, EMPTY))).mask.size:
        segment.regions[frame] = both


def _filled(polygons: Iterable[Any], shape: tuple[int, int]) -> Patch:
    patch = EMPTY
    for polygon in polygons:
        patch = patch.plus(fill(np.asarray(polygon, float), shape)) if len(polygon) > 2 else patch
    return patch


def _from_run_lengths(counts: str | list[int], shape: tuple[int, int]) -> Patch:
    """A mask from COCO's run lengths, as a list or as text. `export/coco.py` describes both."""
    runs = [] if isinstance(counts, str) else counts
    run = shift = 0
    for bits in (ord(letter) - 48 for letter in counts) if isinstance(counts, str) else ():
        run, shift = run | (bits & 31) << shift, shift + 5
        if not bits & 32:
            runs.append(run - (bool(bits & 16) << shift) + (runs[-2] if len(runs) > 2 else 0))
            run = shift = 0
    if sum(runs) != shape[0] * shape[1]:
        raise CamguiError("its run lengths do not add up to the size of its image")
    return Patch(np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(shape, order="F"))
