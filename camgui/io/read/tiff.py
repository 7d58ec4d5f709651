"""TIFF at its own depth, through tifffile. Several pages are a loop or a stack."""

import functools
import math
import operator
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import tifffile
from tifffile import PHOTOMETRIC

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count, cut_short, missing_frames
from camgui.io.read.pictures import upright, upright_shape, without_alpha
from camgui.io.read.tiff_stacks import Stack, read_stack
from camgui.io.read.units import rescaled, times_from, whole_scale
from camgui.io.scan import Scan, check_size
from camgui.io.source import Source

_MOST_COLOURS = 4  # channels that one frame can show together
_JPEG = (tifffile.COMPRESSION.JPEG, tifffile.COMPRESSION.OJPEG)


def open_tiff(source: Source) -> Scan:
    # Every page is parsed whole, and none of a series is sought in another file.
    tiff = tifffile.TiffFile(source.open(), is_ome=False, is_lsm=False, is_scanimage=False)
    first = tiff.pages.first
    check_size(first.imagelength, first.imagewidth)
    if first.imagedepth > 1:
        raise CamguiError("its frames are not stored one a page; save it as an ordinary stack")
    pages, whole = _pages(tiff)
    stack = read_stack(tiff)
    if stack.others:
        pages = pages[: stack.count]
    shapes = {upright_shape(p.imagelength, p.imagewidth, _orientation(p)) for p in pages}
    if len(shapes) > 1:
        raise CamguiError("its pages differ in size, so they are not a loop; save them one a file")
    shape = shapes.pop()
    check_size(*shape)
    count, plane = _planes(source, tiff, pages, stack.count)
    if count > stack.count:  # pages were added, so the description no longer says what they are
        stack = replace(stack, sizes={"T": count}, interval=0, frame_times=(), pages=())
    notices = missing_frames(count, stack.count)
    if not (whole or notices or count > len(pages)):
        notices = cut_short(count)
    if stack.others:
        notices += (f"Only the first of the file's {stack.others + 1} images is shown.",)
    dx, dy = stack.size[::-1] if _orientation(first) > 4 else stack.size
    scale = whole_scale(shape, dx, dy, stack.source)
    scale = replace(scale, reason=scale.reason or stack.doubt)
    scan = Scan("TIFF", shape, count, plane, scale=scale, notices=notices)
    return replace(_arranged(scan, stack), orientation=_orientation(first))


def _arranged(planes: Scan, stack: Stack) -> Scan:
    """Planes as frames: in order of time, then of slice, with a few channels shown together."""
    order = stack.order()
    times, slices, channels = order.shape
    colours = channels if channels <= _MOST_COLOURS else 1
    frames = order.reshape(-1, colours)
    there = np.flatnonzero((frames < planes.count).all(axis=1))
    check_count(count := int(there[-1]) + 1 if len(there) else 0)

    def decode(index: int) -> np.ndarray:
        bands = [rescaled(planes.decode(page), *stack.rescale) for page in frames[index].tolist()]
        return bands[0] if colours == 1 else _composite(bands)

    notices = planes.notices
    if colours > 1:
        shown = ", ".join(["red", "green", "blue", "white"][:colours])
        notices += (f"Its {colours} channels are shown together ({shown}), and measured so.",)
    elif channels > 1:
        notices += (f"Each of its {channels} channels is a frame of its own.",)
    moments = np.array(stack.frame_times or np.arange(times) * stack.interval)
    varied = min(slices, times) > 1 or channels > colours
    stacked = slices > 1 and not varied and planes.scale.trusted
    return replace(
        planes,
        count=count,
        decode=decode,
        frame_times=times_from(moments.repeat(len(frames) // times), count),
        frame_rate=stack.rate or None,
        axis="mixed" if varied else "slice" if slices > 1 else "time",
        slice_spacing=stack.gap if stacked and stack.gap > 0 else None,
        channels=colours,
        brightness_unit=stack.unit,
        notices=notices,
    )


def _composite(bands: list[np.ndarray]) -> np.ndarray:
    """Up to four channels as one RGB picture: red, green, blue and white, as ImageJ has them."""
    if bands[0].ndim == 3:
        return np.maximum.reduce(bands)
    rgb = np.dstack([*bands, np.zeros_like(bands[0])][:3])
    return np.maximum(rgb, bands[3][..., None]) if len(bands) > 3 else rgb


def _pages(tiff: tifffile.TiffFile) -> tuple[list[Any], bool]:
    """The pages that are all there, and whether the chain of them ends as it should."""
    file = tiff.filehandle
    pages: list[Any] = []
    try:
        for page in tiff.pages:
            pages.append(page)
            check_count(len(pages))
        # tifffile only logs a chain that runs off the end of the file.
        file.seek(tiff.pages.next_page_offset or 0)
        whole = file.read(tiff.tiff.offsetsize) == bytes(tiff.tiff.offsetsize)
    except tifffile.TiffFileError:
        whole = False
    while pages and _overruns(pages[-1]):
        pages, whole = pages[:-1], False
    # A reduced page is a thumbnail, or a level of a pyramid.
    return [page for page in pages if not (page.is_reduced or page.is_mask)] or [pages[0]], whole


def _planes(
    source: Source, tiff: tifffile.TiffFile, pages: list[Any], declared: int
) -> tuple[int, Callable[[int], np.ndarray]]:
    """How many planes the file holds, and a function that decodes one."""
    first, file, lock = pages[0], tiff.filehandle, threading.Lock()
    content = functools.cache(lambda: source.open().read())
    count, start = len(pages), first.dataoffsets[0]
    # ImageJ writes its planes one after another, and in a large file describes only the first.
    adjoining = all(page.dataoffsets[0] == start + first.nbytes for page in pages[1:2])
    if declared > count and first.is_final and adjoining:
        count = min(declared, (file.size - start) // first.nbytes)

    def plane(index: int) -> np.ndarray:
        if index >= count:
            raise EOFError
        page = pages[min(index, len(pages) - 1)]
        if _overruns(page):
            raise EOFError
        if _needs_libtiff(page):
            return _through_libtiff(content(), page)
        if page.is_final:  # stored just as it is
            at = page.dataoffsets[0] if index < len(pages) else start + index * page.nbytes
            stored = np.frombuffer(
                source.read_at(at, page.nbytes), tiff.byteorder + page.dtype.char
            )
        else:
            with lock:
                stored = page.asarray(maxworkers=1)
        return upright(_grey_or_rgb(stored.reshape(page.shape), page), _orientation(page))

    return count, plane


def _overruns(page: Any) -> bool:
    """Whether a page's data runs past the end of the file."""
    ends = map(operator.add, page.dataoffsets, page.databytecounts)
    return max(ends, default=math.inf) > page.parent.filehandle.size


def _orientation(page: Any) -> int:
    return int(page.tags.valueof("Orientation", 1))


def _needs_libtiff(page: Any) -> bool:
    """Whether a page is YCbCr that tifffile would leave unconverted, as it does all but JPEG."""
    converted = page.compression in _JPEG and page.planarconfig == tifffile.PLANARCONFIG.CONTIG
    return page.photometric == PHOTOMETRIC.YCBCR and page.samplesperpixel == 3 and not converted


def _through_libtiff(content: bytes, page: Any) -> np.ndarray:
    import imagecodecs

    rgb = imagecodecs.tiff_decode(content, index=page.index, asrgb=True)[..., :3]
    # libtiff has done an orientation's flips, but not its exchange of rows and columns.
    orientation = _orientation(page)
    return upright(upright(rgb, orientation - 4), orientation) if orientation > 4 else rgb


def _grey_or_rgb(pixels: np.ndarray, page: Any) -> np.ndarray:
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
    known = page.photometric <= PHOTOMETRIC.RGB or page.photometric == PHOTOMETRIC.YCBCR
    if pixels.dtype.kind == "c" or not known:
        raise CamguiError("its colour space is not supported; save it as grey or RGB")
    pixels = without_alpha(pixels)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        white = 2 ** max(page.bitspersample, 8) - 1
        return white - pixels if pixels.dtype.kind == "u" else -pixels
    return pixels
