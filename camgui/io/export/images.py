"""Masks as white on black, and arrays of labels, in PNG and TIFF files."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from camgui.errors import CamguiError
from camgui.io.names import plain, safe_name
from camgui.io.scan import Scan
from camgui.io.stamp import stamp_with
from camgui.io.writing import FilePath, refusal, write_file
from camgui.outline.model import Outline
from camgui.study.exams.views import caution
from camgui.study.model import Study

MASK_SUFFIXES = (".png", ".tif", ".tiff", ".zip")
LABEL_SUFFIXES = (".tif", ".tiff", ".png", ".npy")

_EXACT = stamp_with({"values": {}})  # of labels whose values have no names

PixelSize = tuple[float, float] | None  # (dx, dy) in millimetres


def checked_suffix(path: FilePath, allowed: tuple[str, ...]) -> str:
    name = Path(path).name
    for suffix in allowed:
        if name.lower().endswith(suffix):
            return suffix
    raise refusal(name, f"end its name in {' or '.join(allowed)}")


def pixel_size(study: Study, scan: Scan) -> PixelSize:
    """The size of a pixel, if one holds for everything that is outlined."""
    scale, calibration = scan.scale, study.calibration
    panes = scale.panes(scan.shape, calibration)
    outlines = [outline for item in study.structures for outline in item.outlines.values()]
    sizes = {scale.over(it.patch, calibration).mm_per_pixel for it in outlines} if panes else set()
    sizes = sizes or {pane.mm_per_pixel for pane in panes}
    return sizes.pop() if len(sizes) == 1 else None


def write_masks(
    path: FilePath, study: Study, scan: Scan, frame: int = 0, overwrite: bool = False
) -> None:
    """Write outlines as white on black, with the scan's size and the size of its pixels.

    Parameters
    ----------
    path : str or Path
        A `.png` holds the outlines of `frame` together, a `.tif` a page like that for every
        frame, and a `.zip` a PNG for each outline on each frame.
    study : Study
    scan : Scan
    frame : int
        From 0.
    overwrite : bool
        Whether to replace a file that exists.

    Examples
    --------
    >>> import camgui, tempfile
    >>> scan = camgui.Scan.from_arrays([np.zeros((20, 20))])
    >>> study = camgui.Study().with_outlines(1, {0: camgui.outline_of(np.pad(np.ones((8, 8)), 6))})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_masks(f"{folder}/mask.png", study, scan)
    ...     int((camgui.read_scan(f"{folder}/mask.png").frame(0) == 255).sum())
    64
    """
    suffix = checked_suffix(path, MASK_SUFFIXES)
    size = pixel_size(study, scan)

    def page(outlines: list[Outline]) -> tuple[np.ndarray, str]:
        mask = np.zeros(scan.shape, np.uint8)
        for patch in (outline.patch for outline in outlines):
            mask[patch.window][patch.mask] = 255
        return mask, caution(*outlines)

    def together(index: int) -> tuple[np.ndarray, str]:
        return page([outline for _, outline in study.outlines_on(index)])

    facts = {"values": {255: [255, ""]}, "empty": sorted(study.empty_frames)}
    if suffix == ".png":
        stamp = stamp_with(facts | {"frame": frame, "empty": sorted(study.empty_frames & {frame})})
        content = png_bytes(*together(frame), size, stamp)
    elif suffix == ".zip":
        written, names = io.BytesIO(), entry_names(study)
        with zipfile.ZipFile(written, "w") as archive:
            for index in study.frames():
                for item, outline in study.outlines_on(index):
                    name = entry_name(names[item.id], index, caution(outline))
                    archive.writestr(f"{name}.png", png_bytes(*page([outline]), size))
        content = written.getvalue()
    else:
        content = tiff_bytes(map(together, range(len(scan))), size, stamp_with(facts))
    write_file(path, content, overwrite, scan.path)


def write_labels(path: FilePath, labels: np.ndarray, overwrite: bool = False) -> None:
    """Write each pixel's label in 16 bits, or in 32 if it takes more.

    Parameters
    ----------
    path : str or Path
        Ends in `.tif`, `.npy` or, for up to 65,536 labels, `.png`.
    labels : 2-D array of int
        Such as `regions(jigsaw, n)` or `jigsaw.labels + 1`: other programs take 0 as background.
    overwrite : bool
        Whether to replace a file that exists.

    Examples
    --------
    >>> import camgui, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_labels(f"{folder}/labels.tif", np.array([[0, 300]]))
    ...     camgui.read_scan(f"{folder}/labels.tif").frame(0).tolist()
    [[0, 300]]
    """
    suffix = checked_suffix(path, LABEL_SUFFIXES)
    labels = np.asarray(labels)
    if labels.ndim != 2 or labels.dtype.kind not in "biu" or not labels.size or labels.min() < 0:
        raise CamguiError("Labels must be a 2-D array of whole numbers from 0 up.")
    fits = labels.max() < 2**16
    numbers = labels.astype(np.uint16 if fits else np.uint32)
    content = io.BytesIO()
    if suffix == ".npy":
        np.save(content, labels)
    elif suffix != ".png":
        content.write(tiff_bytes([(numbers, "")], None))
    elif fits:
        content.write(png_bytes(numbers, "", None))
    else:
        raise refusal(Path(path).name, "PNG holds 65,536 labels; use .tif")
    write_file(path, content.getvalue(), overwrite)


def png_bytes(pixels: np.ndarray, description: str, size: PixelSize, stamp: str = _EXACT) -> bytes:
    notes, content = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add(b"caMG", stamp.encode())  # a private chunk, which editors of the pixels must drop
    if description:
        notes.add_text("Description", description)
    # PNG counts whole pixels in a metre, so the text has the exact figures.
    dots = {}
    if size:
        notes.add_text("mm per pixel", "{:.9g}, {:.9g}".format(*size))
        dots = {"dpi": (25.4 / size[0], 25.4 / size[1])} if min(size) > 1e-6 else {}
    Image.fromarray(pixels).save(content, "PNG", pnginfo=notes, compress_level=3, **dots)
    return content.getvalue()


def tiff_bytes(
    pages: Iterable[tuple[np.ndarray, str]], size: PixelSize, stamp: str = _EXACT
) -> bytes:
    """A TIFF file of pages, each given with its description."""
    import tifffile

    content = io.BytesIO()
    with tifffile.TiffWriter(content) as tiff:
        for index, (pixels, description) in enumerate(pages):
            tiff.write(
                pixels,
                photometric="rgb" if pixels.ndim == 3 else "minisblack",
                compression="zlib",
                description=description or None,
                resolution=(10 / size[0], 10 / size[1]) if size else None,
                resolutionunit="CENTIMETER" if size else None,
                software=False if index else stamp,
                metadata=None,
            )
    return content.getvalue()


def entry_names(study: Study) -> dict[int, str]:
    """For each annotation's id, a name that is unique in the study and safe on every system."""
    names = {item.id: safe_name(item.caption.replace("#", "_")[:50]) for item in study.annotations}
    counts = Counter(map(plain, names.values()))
    return {id: name + f" #{id}" * (counts[plain(name)] > 1) for id, name in names.items()}


def entry_name(name: str, frame: int, status: str = "") -> str:
    return f"{frame + 1:04d} {name}" + (f" ({status})" if status else "")
