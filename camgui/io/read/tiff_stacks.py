"""What ImageJ, OME or tifffile says of a TIFF's pages: their order, size and times."""

import contextlib
import json
import math
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import numpy as np
import tifffile

from camgui.io.read.counts import check_count
from camgui.io.read.units import is_print_resolution, millimetres, seconds

_ORDER = "TZC"  # times, slices, channels
_STRAIGHT_LINE = 0  # among ImageJ's calibration functions


@dataclass(frozen=True)
class Stack:
    """What a TIFF's description says of its pages, in millimetres and seconds. 0 is unknown."""

    sizes: dict[str, int] = field(default_factory=dict)  # along T, Z and C, the slowest first
    pages: tuple[tuple[int, ...], ...] = ()  # page, t, z and c, of those that are stated
    size: tuple[float, float] = (0, 0)  # of a pixel
    source: str = ""  # of that size
    doubt: str = ""  # why that size cannot be trusted
    gap: float = 0  # between slices
    interval: float = 0
    frame_times: tuple[float, ...] = ()  # of each time, if they are stated one by one
    rate: float = 0  # of playback
    rescale: tuple[float, float] = (1, 0)  # slope and intercept of brightness
    unit: str = ""  # of brightness
    others: int = 0  # further images in the file

    @property
    def count(self) -> int:
        return math.prod(self.sizes.values())

    def order(self) -> np.ndarray:
        """The page of each [time, slice, channel]."""
        check_count(self.count)
        sizes = self.sizes | {axis: 1 for axis in _ORDER if axis not in self.sizes}
        order = np.arange(self.count).reshape([*sizes.values()])
        order = order.transpose([[*sizes].index(axis) for axis in _ORDER])
        for page, *place in self.pages:
            order[tuple(place)] = page
        return order


def read_stack(tiff: tifffile.TiffFile) -> Stack:
    """The stack that the file describes, or an empty one if its description is malformed."""
    first = tiff.pages.first
    with contextlib.suppress(ArithmeticError, LookupError, SyntaxError, TypeError, ValueError):
        if first.is_ome:
            return _ome(first)
        if imagej := tiff.imagej_metadata:
            return _imagej(imagej, first)
        if first.shaped_description:
            return _shaped(json.loads(first.description), first)
    return Stack()


def _imagej(metadata: dict[str, Any], page: Any) -> Stack:
    times, slices, channels = (
        int(metadata.get(key, 1)) for key in ("frames", "slices", "channels")
    )
    images = int(metadata.get("images", 1))
    unit = metadata.get("unit")
    across, down, through = (millimetres(metadata.get(f"{axis}unit", unit)) for axis in "xyz")
    dx, dy = (1 / resolution if resolution else 0 for resolution in page.resolution)
    # Opening a picture in ImageJ turns its dots an inch into a calibration in inches.
    printed = across == millimetres("inch") and is_print_resolution(dx * across)
    # It calls the pages of any stack slices, those of a film too, and leaves out a spacing of 1.
    calibrated = through and not printed and not metadata.keys() & {"finterval", "fps"}
    film = slices == images and not (calibrated or metadata.keys() & {"hyperstack", "spacing"})
    if times * slices * channels != images or film:
        times, slices, channels = images, 1, 1
    straight = metadata.get("cf") == _STRAIGHT_LINE
    return Stack(
        {"T": times, "Z": slices, "C": channels},
        size=(dx * across, dy * down) if "XResolution" in page.tags else (0, 0),
        source="the file's ImageJ calibration",
        doubt="the file's calibration is that of a screen or a printer" if printed else "",
        gap=abs(float(metadata.get("spacing", 1))) * through,
        interval=float(metadata.get("finterval", 0)) * seconds(metadata.get("tunit", "sec")),
        rate=float(metadata.get("fps", 0)),
        rescale=(float(metadata["c1"]), float(metadata["c0"])) if straight else (1, 0),
        unit=str(metadata.get("vunit", "")).removeprefix("Gray Value") if straight else "",
    )


def _ome(page: Any) -> Stack:
    images = ElementTree.fromstring(page.description).findall("{*}Image/{*}Pixels")
    pixels = images[0]

    def length(name: str) -> float:
        return float(pixels.get(name, 0)) * millimetres(pixels.get(f"{name}Unit", "µm"))

    def time(element: ElementTree.Element, name: str) -> float:
        return float(element.get(name, 0)) * seconds(element.get(f"{name}Unit", "s"))

    sizes = {a: int(pixels.attrib[f"Size{a}"]) for a in pixels.attrib["DimensionOrder"][:1:-1]}
    sizes["C"] = max(sizes["C"] // page.samplesperpixel, 1)
    frame_times: dict[int, float] = {}
    for plane in pixels.iterfind("{*}Plane[@DeltaT]"):
        index, when = int(plane.attrib["TheT"]), time(plane, "DeltaT")
        frame_times[index] = min(when, frame_times.get(index, when))
    places = pixels.findall("{*}TiffData")
    files = {name.text for name in pixels.iterfind("{*}TiffData/{*}UUID")}
    if len(files) > 1:  # the other planes are in other files, so these are only so many pages
        sizes, places, frame_times = {}, [], {}
    return Stack(
        sizes,
        pages=tuple(
            tuple(int(place.get(key, 0)) for key in ("IFD", "FirstT", "FirstZ", "FirstC"))
            for place in places
        ),
        size=(length("PhysicalSizeX"), length("PhysicalSizeY")),
        source="the file's OME calibration",
        gap=length("PhysicalSizeZ"),
        interval=time(pixels, "TimeIncrement") if sizes else 0,
        frame_times=tuple(frame_times[t] for t in sorted(frame_times))
        if len(frame_times) == sizes.get("T")
        else (),
        others=len(images) - 1 if sizes else 0,
    )


def _shaped(metadata: dict[str, Any], page: Any) -> Stack:
    """The shape and axes that tifffile records of an array."""
    shape = metadata["shape"][: len(metadata["shape"]) - page.ndim]
    axes = metadata.get("axes", "")[: len(shape)]
    if len({*axes} & {*_ORDER}) == len(shape):
        return Stack(dict(zip(axes, shape, strict=True)))
    return Stack({"T": math.prod(shape)})
