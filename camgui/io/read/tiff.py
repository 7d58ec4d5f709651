"""TIFF at its own depth, through tifffile. Several pages are a loop."""

from typing import Any

import numpy as np
import tifffile
from tifffile import PHOTOMETRIC

from camgui.errors import CamguiError
from camgui.io.read.pictures import upright, upright_shape, without_alpha
from camgui.io.scan import Scan, check_size
from camgui.io.source import Source

_SECONDS = {"sec": 1.0, "s": 1.0, "ms": 0.001, "msec": 0.001, "min": 60.0}


def open_tiff(source: Source) -> Scan:
    with tifffile.TiffFile(source.open()) as tiff:
        first = tiff.pages.first
        check_size(first.imagelength, first.imagewidth)
        pages: list[Any] = list(tiff.pages)
        _check_whole(tiff, pages[-1])
        # A reduced page is a thumbnail, or a level of a pyramid.
        pages = [page for page in pages if not (page.is_reduced or page.is_mask)] or [first]
        imagej = tiff.imagej_metadata or {}
        truncated = any(series.get("truncated") for series in tiff.shaped_metadata or ())
        shapes = {upright_shape(p.imagelength, p.imagewidth, _orientation(p)) for p in pages}
    if len(shapes) > 1:
        raise CamguiError("its pages differ in size, so they are not a loop; save them one a file")
    shape = shapes.pop()
    check_size(*shape)
    if truncated or max(first.imagedepth, imagej.get("images", 1)) > len(pages):
        raise CamguiError("its frames are not stored one a page; save it as an ordinary stack")
    numbers = [page.index for page in pages]
    step = imagej.get("finterval", 0) * _SECONDS.get(imagej.get("tunit", "sec"), 0)
    timed = step > 0 and imagej.get("frames") == len(pages)

    def decode(index: int) -> np.ndarray:
        with tifffile.TiffFile(source.open()) as tiff:
            page = tiff.pages[numbers[index]]
            return upright(_pixels(page), _orientation(page))

    times = tuple(step * index for index in range(len(pages))) if timed else None
    return Scan("TIFF", shape, len(pages), decode, frame_times=times)


def _check_whole(tiff: tifffile.TiffFile, last: Any) -> None:
    # tifffile only logs a chain of pages that runs off the end, and returns a shorter loop.
    file = tiff.filehandle
    file.seek(tiff.pages.next_page_offset or 0)
    ends = (start + size for start, size in zip(last.dataoffsets, last.databytecounts, strict=True))
    if max(ends) > file.size or file.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise EOFError


def _orientation(page: Any) -> int:
    return int(page.tags.valueof("Orientation", 1))


def _pixels(page: Any) -> np.ndarray:
    pixels = page.asarray()
    if "S" in page.axes:
        pixels = np.moveaxis(pixels, page.axes.index("S"), -1)
    if page.photometric == PHOTOMETRIC.PALETTE:
        colours = page.colormap.T
        indices = pixels if pixels.ndim == 2 else pixels[..., 0]
        return (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8).take(indices, 0)
    if page.bitspersample < 8:
        pixels = pixels * np.uint8(255 // (2**page.bitspersample - 1))
    if page.photometric == PHOTOMETRIC.SEPARATED:
        white = np.iinfo(pixels.dtype).max
        rgb = (white - pixels[..., :3]) * (1 - pixels[..., 3:4] / white)
        return rgb.round().astype(pixels.dtype)
    jpeg = page.compression in (tifffile.COMPRESSION.JPEG, tifffile.COMPRESSION.OJPEG)
    if pixels.dtype.kind == "c" or (page.photometric > PHOTOMETRIC.RGB and not jpeg):
        raise CamguiError("its colour space is not supported; save it as grey or RGB")
    pixels = without_alpha(pixels)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        white = 2 ** max(page.bitspersample, 8) - 1
        return white - pixels if pixels.dtype.kind == "u" else -pixels
    return pixels
