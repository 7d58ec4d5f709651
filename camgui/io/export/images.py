"""Masks that any viewer shows, and labels that lose nothing."""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.writing import Target, write_file
from camgui.outline.model import Outline
from camgui.study.model import Caliper, Structure, Study

MASK_SUFFIXES = (".png", ".tif", ".tiff", ".zip")
LABEL_SUFFIXES = (".tif", ".tiff", ".png", ".npy")


def checked_suffix(path: Target, allowed: tuple[str, ...]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise CamguiError(f"cannot write {Path(path).name}: end its name in {' or '.join(allowed)}")
    return suffix


def write_masks(
    path: Target, study: Study, scan: Scan, frame: int = 0, overwrite: bool = False
) -> None:
    """White on black, of the scan's size. The suffix chooses what is written.

    `.png`: the outlines of `frame`, together. `.tif`: a page like that for every frame of the
    scan. `.zip`: a PNG for each outline on each frame, named after it.
    """
    suffix = checked_suffix(path, MASK_SUFFIXES)
    content = io.BytesIO()
    if suffix == ".png":
        content.write(_mask_png([outline for _, outline in study.outlines_on(frame)], scan))
    elif suffix == ".zip":
        with zipfile.ZipFile(content, "w") as archive:
            for index in study.frames():
                for item, outline in study.outlines_on(index):
                    name = entry_name(study, item, index, outline.reviewed)
                    archive.writestr(f"{name}.png", _mask_png([outline], scan))
    else:
        import tifffile

        with tifffile.TiffWriter(content) as tiff:
            for index in range(len(scan)):
                outlines = [outline for _, outline in study.outlines_on(index)]
                tiff.write(
                    _mask(outlines, scan),
                    compression="zlib",
                    description=_status(outlines),
                    metadata=None,
                )
    write_file(path, content.getvalue(), overwrite, scan.path)


def write_labels(path: Target, labels: np.ndarray, overwrite: bool = False) -> None:
    """Each pixel's piece number, as `.tif`, `.png` or `.npy`: 16 bits, or 32 if it takes more."""
    suffix = checked_suffix(path, LABEL_SUFFIXES)
    fits = labels.max() < 2**16
    numbers = labels.astype(np.uint16 if fits else np.uint32)
    content = io.BytesIO()
    if suffix == ".npy":
        np.save(content, labels)
    elif suffix != ".png":
        import tifffile

        tifffile.imwrite(content, numbers, compression="zlib", compressionargs={"level": 1})
    elif fits:
        Image.fromarray(numbers).save(content, "PNG", compress_level=1)
    else:
        raise CamguiError(f"cannot write {Path(path).name}: PNG holds 65,536 labels; use .tif")
    write_file(path, content.getvalue(), overwrite)


def entry_name(study: Study, item: Structure | Caliper, frame: int, reviewed: bool = True) -> str:
    """A name inside an archive that is unique in the study and safe on every system."""
    items: list[Structure | Caliper] = [*study.structures, *study.calipers]
    names = [_safe(other.name).casefold() for other in items]
    name = _safe(item.name)
    if names.count(name.casefold()) > 1:
        name += f" #{item.id}"
    return f"{frame + 1:04d} {name}" + ("" if reviewed else " (unreviewed)")


def _safe(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*#\x00-\x1f]', "_", name)[:50]


def _mask(outlines: Iterable[Outline], scan: Scan) -> np.ndarray:
    mask = np.zeros(scan.shape, np.uint8)
    for patch in (outline.patch for outline in outlines):
        mask[patch.window][patch.mask] = 255
    return mask


def _status(outlines: Iterable[Outline]) -> str | None:
    return None if all(outline.reviewed for outline in outlines) else "unreviewed"


def _mask_png(outlines: list[Outline], scan: Scan) -> bytes:
    notes = PngImagePlugin.PngInfo()
    if status := _status(outlines):
        notes.add_text("Description", status)
    content = io.BytesIO()
    Image.fromarray(_mask(outlines, scan)).save(content, "PNG", pnginfo=notes, compress_level=3)
    return content.getvalue()
