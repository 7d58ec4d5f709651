"""Masks that are pictures or volumes, with a value or a colour for each class."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from camgui.errors import CamguiError
from camgui.io.masks.classes import BACKGROUND, COLOUR, is_colour
from camgui.io.masks.model import Mask, Request, Segment, regions_of
from camgui.io.masks.placing import affines_for, by_position, in_voxel_order
from camgui.io.masks.values import background_of, exact_values, packed
from camgui.io.read.formats import read_scan
from camgui.io.read.pictures import upright
from camgui.io.scan import Scan, check_size
from camgui.io.stamp import read_stamp
from camgui.text import counted

Names = Mapping[int, str]  # of classes, by value


TURNED_VOLUME = "a stack of pictures was laid on a volume as it is shown, and not as it is stored"


def read_label_image(path: Path, names: Names, request: Request) -> Mask:
    image = read_scan(path)
    if image.format == "NRRD" and (header := _slicer_header(path)):
        return _slicer_segments(image, header, request)
    stack, palette = _pixels(path, image)
    stamp = read_stamp(path)
    if stamp is None:
        return _read_values(stack, palette, image, names, request)
    request = request._replace(drawn_on="shown")
    mask = _read_our_labels(stack, stamp, image, names, request)
    return mask or replace(_read_values(stack, palette, image, names, request), as_shown=True)


def read_array(path: Path, names: Names, request: Request) -> Mask:
    """Labels that numpy saved, as [row, column] or [frame, row, column]."""
    array = np.lib.format.open_memmap(path, "r")
    if array.ndim not in (2, 3) or array.dtype.kind not in "biuf":
        raise CamguiError("the array is not of numbers in rows and columns")
    check_size(*array.shape[-2:])
    stack = np.array(array, np.uint8 if array.dtype == bool else None, ndmin=3)
    return _read_values(stack, None, Scan.from_arrays(stack), names, request)


def _read_our_labels(
    stack: np.ndarray, stamp: dict[str, Any], image: Scan, names: Names, request: Request
) -> Mask | None:
    """Take the values exactly as they are, or give None if they are not those of the stamp.

    That happens when an editor changes the pixels and keeps the stamp.
    """
    if "values" not in stamp or stack.dtype.kind not in "iu":
        return None
    classes = {int(value): label for value, label in stamp["values"].items()}
    if classes and is_colour(max(classes)) and stack.max() < COLOUR:
        stack = packed(np.stack([stack] * 3, -1))  # its colours are all greys
    mask = _laid(stack, image, request)
    if classes and any(segment.value not in classes for segment in mask.segments):
        return None
    for segment in mask.segments:
        segment.value, name = classes.get(segment.value, (segment.value, ""))
        segment.name = name or names.get(segment.value, "")
    return _as_stamped(mask, stamp, request.scan)


def _read_values(
    stack: np.ndarray, palette: np.ndarray | None, image: Scan, names: Names, request: Request
) -> Mask:
    """A mask from another program, which may have soft edges and any value as its background."""
    soft, usual = False, [*names, *request.usual]
    if palette is None:
        stack, soft = exact_values(stack, _is_lossy(image), usual)
    else:
        with contextlib.suppress(CamguiError):  # a GIF keeps each shade of a soft edge as an index
            sharp, soft = exact_values(_shown_values(image), usual=usual)
            stack, palette = (sharp, None) if soft else (stack, palette)

    def name_of(value: int) -> str:
        grey = value * 0x010101 if value < 256 else value
        colour = COLOUR | (grey if palette is None else int(palette[value]))
        return names.get(colour) or names.get(value, "")

    possible = range(256) if stack.max() < 256 else sorted({0, *names})
    grounds = (value for value in possible if name_of(value).casefold() == BACKGROUND)
    stated = next((value for value in grounds if (stack == value).any()), None)
    ground = background_of(stack, palette is not None) if stated is None else stated
    if ground:  # it changes places with 0, which may be a class
        stack = np.where(stack == ground, 0, np.where(stack == 0, ground, stack))
    mask = _laid(stack, image, request)
    for segment in mask.segments:
        segment.name = name_of(0 if segment.value == ground else segment.value)
    mask.segments = [it for it in mask.segments if it.name.casefold() != BACKGROUND]
    mask.as_shown |= image.orientation > 1
    if soft:
        mask.notices.append("soft edges were cut at half their level")
    if ground and stated is None:
        mask.notices.append("the colour that surrounds everything was taken as background")
    return mask


def _is_lossy(image: Scan) -> bool:
    if image.format == "WEBP" and image.source:
        return b"VP8 " in image.source.read_at(0, 4096)  # the lossless kind has "VP8L"
    return image.format in ("JPEG", "video")


def _as_stamped(mask: Mask, stamp: dict[str, Any], scan: Scan) -> Mask:
    """Our own export says which frames are "nothing here", and which frame one picture is of."""
    if mask.count == 1 < len(scan) and stamp.get("frame") in range(len(scan)):
        for segment in mask.segments:
            segment.regions = {stamp["frame"]: segment.regions[0]}
        mask.count = len(scan)
    empty = frozenset(stamp.get("empty", ()))
    return replace(mask, as_shown=True, empty=empty if empty or mask.segments else None)


def _pixels(path: Path, image: Scan) -> tuple[np.ndarray, np.ndarray | None]:
    """[frame, row, column], and the packed colours of its palette if the values are indices."""
    if (
        len(image) == 1
        and image.format in ("PNG", "GIF", "BMP", "TIFF")
        and (found := _indices(path))
    ):
        return upright(found[0], image.orientation)[None], found[1]
    return _shown_values(image), None


def _shown_values(image: Scan) -> np.ndarray:
    pictures = [image.picture(index) for index in range(len(image))]
    if any(picture.ndim == 3 for picture in pictures):
        pictures = [packed(image.colour_frame(index)) for index in range(len(image))]
    return np.array(pictures)


def _indices(path: Path) -> tuple[np.ndarray, np.ndarray] | None:
    """A palette image's indices and its packed colours, if the indices are its classes."""
    try:
        with Image.open(path) as image:
            if image.mode != "P":
                return None
            indices, colours = np.asarray(image), np.zeros((256, 3), np.uint8)
            listed = np.reshape(image.getpalette() or [], (-1, 3))
    except OSError:  # a TIFF of a kind that only the scan's reader knows
        return None
    colours[: len(listed)] = listed
    black = colours.max(axis=1) == 0
    # A program that shrinks files may have put the black background anywhere in the palette.
    if black[indices].any() and not black[0]:
        return None
    return indices, packed(colours)


def _laid(stack: np.ndarray, image: Scan, request: Request, offset: Iterable[int] = ()) -> Mask:
    """A segment for each value. `offset` is the scan's voxel at which a cropped mask starts."""
    scan, notices = request.scan, []
    if affines := affines_for(image, scan):
        segments = _segments(_by_time(stack, image, affines, request))
        return Mask(segments, scan.shape, len(scan), as_shown=True)
    if image.grid:
        stack = in_voxel_order(_uncropped(image.grid.to_voxels(stack), offset, scan), scan)
    elif scan.grid and scan.grid.is_turned and len(stack) == len(scan):
        if request.drawn_on == "stored" and scan.grid.times == 1:
            stack = in_voxel_order(stack.T, scan)
        elif request.drawn_on != "shown":
            notices.append(TURNED_VOLUME)
    return Mask(_segments(enumerate(stack)), stack[0].shape, len(stack), notices=notices)


def _by_time(
    stack: np.ndarray, image: Scan, affines: tuple[np.ndarray, np.ndarray], request: Request
) -> Iterator[tuple[int, np.ndarray]]:
    """Each frame of the scan, with its labels. A mask of one time goes on the time on screen."""
    scan, frame = request.scan, request.frame
    assert image.grid and scan.grid
    times = list(range(scan.grid.times))
    if image.grid.times == 1 and frame is not None:
        times = [frame * scan.grid.times // len(scan)]
    if len(times) != image.grid.times:
        count = counted(image.grid.times, "time")
        raise CamguiError(f"the mask has {count}, and its scan has {scan.grid.times}")
    for volume, time in zip(np.split(stack, len(times)), times, strict=True):
        yield from by_position(volume, affines, scan, time)


def _segments(frames: Iterable[tuple[int, np.ndarray]]) -> list[Segment]:
    found: dict[int, Segment] = {}
    for index, labels in frames:
        for value, patch in regions_of(labels).items():
            found.setdefault(value, Segment({}, value)).regions[index] = patch
    return [found[value] for value in sorted(found)]


def _uncropped(voxels: np.ndarray, offset: Iterable[int], scan: Scan) -> np.ndarray:
    """The voxels padded to the scan's size, if they fit in it at that offset."""
    whole = np.broadcast_to(0, (len(scan), *scan.shape))
    sizes = scan.grid.to_voxels(whole).shape[:3] if scan.grid else whole.T.shape
    pads = [
        (at, size - at - own) for at, size, own in zip(offset, sizes, voxels.shape, strict=False)
    ]
    return np.pad(voxels, pads) if len(pads) == voxels.ndim and np.min(pads) >= 0 else voxels


def _slicer_header(path: Path) -> dict[str, Any] | None:
    import nrrd

    with path.open("rb") as file:
        # Slicer writes names in UTF-8, of which the library would drop all but the ASCII.
        lines = iter(lambda: file.readline().decode(errors="replace"), "")
        header = nrrd.read_header(lines)
    return header if any(key.startswith(("Segment0_", "Segmentation_")) for key in header) else None


def _slicer_segments(image: Scan, header: dict[str, Any], request: Request) -> Mask:
    """3D Slicer's .seg.nrrd names its segments, and puts those that overlap in separate layers."""
    assert image.grid
    count, named = image.grid.times, {}
    for key, name in header.items():
        if number := re.fullmatch(r"Segment(\d+)_Name", key):
            # Before version 4.11, each segment had a layer of its own.
            layer = int(header.get(f"Segment{number[1]}_Layer") or int(number[1]) * (count > 1))
            named[layer, int(header.get(f"Segment{number[1]}_LabelValue", 1))] = name
    stack, _ = exact_values(np.array([image.frame(index) for index in range(len(image))]))
    one = replace(image, count=len(image) // count, grid=replace(image.grid, times=1))
    offset = [int(n) for n in header.get("Segmentation_ReferenceImageExtentOffset", "").split()]
    layers = [_laid(layer, one, request, offset) for layer in np.split(stack, count)]
    segments = [
        Segment(each.regions, 0 if layer else each.value, named.get((layer, each.value), ""))
        for layer, mask in enumerate(layers)
        for each in mask.segments
    ]
    return replace(layers[0], segments=segments)
