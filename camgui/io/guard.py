"""Telling the user's scans, which no export may replace, from masks and earlier exports."""

import re
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.folders import data_folder
from camgui.io.read.formats import file_kind, read_quietly
from camgui.io.read.listing import is_named_as_mask
from camgui.io.scan import HoldsNoImage
from camgui.io.sheets import read_text
from camgui.io.source import fingerprint
from camgui.io.stamp import read_stamp

_LABEL_FORMATS = ("PNG", "TIFF", "NIfTI", "NRRD")


def is_scan(path: Path) -> bool:
    """Whether a file must be taken for a scan, as any image is unless it is shown to be none.

    camgui's stamp shows that. Looking like a label image does not, because phantoms and drawings
    do too: its name, its folder's name or a list of classes must also say that it is a mask.
    """
    try:
        if file_kind(path) is None:
            return False
        if _has_saved_work(path):
            return True
        if read_stamp(path) is not None:
            return False
        values = _label_values(path)
        return values is None or not (is_named_as_mask(path) or _are_listed(values, path))
    except HoldsNoImage:
        return False
    except (CamguiError, OSError):
        return True  # a damaged scan may yet be repaired


def looks_like_mask(path: Path) -> bool:
    """Whether a file's content is that of a mask, whatever its name."""
    try:
        return read_stamp(path) is not None or _label_values(path) is not None
    except (CamguiError, OSError):
        return False


def _has_saved_work(path: Path) -> bool:
    # The store writes its own files through this guard, so it cannot be imported to ask it.
    filed = data_folder() / "studies" / fingerprint(path)
    return any(filed.with_suffix(suffix).exists() for suffix in (".sqlite", ".camgui"))


def _label_values(path: Path) -> set[int] | None:
    """The values of a label image, less the background's 0, or None for any other image."""
    scan = read_quietly(path)
    if scan.modality == "SEG":
        raise HoldsNoImage("this is a segmentation")
    if scan.format not in _LABEL_FORMATS:
        return None
    values = set()
    for pixels in map(scan.picture, range(len(scan))):
        if pixels.ndim == 3:
            pixels = pixels @ np.array([1 << 32, 1 << 16, 1])
        if not _is_flat_areas(pixels):
            return None
        values.update(np.unique(pixels[pixels > 0]).tolist())
    return values


def _is_flat_areas(pixels: np.ndarray) -> bool:
    """Whether a frame is areas of one value each, on a background of 0."""
    if pixels.min() != 0:
        return False
    left, right = pixels[:, :-1], pixels[:, 1:]
    steps = left != right
    if np.count_nonzero(steps & (left > 0) & (right > 0)) > np.count_nonzero(pixels) / 2:
        return False
    # Any map has under three times as many borders as areas. An enlarged scan has far more.
    borders = np.unique(np.minimum(left, right)[steps] + 1j * np.maximum(left, right)[steps])
    return len(borders) <= 3 * len(np.unique([borders.real, borders.imag]))


def _are_listed(values: set[int], path: Path) -> bool:
    """Whether an export's list of classes, beside a file or above it, has all its values."""
    lists = (folder / "classes.csv" for folder in path.absolute().parents)
    nearest = next(filter(Path.is_file, lists), None)
    if nearest is None:
        return False
    return values <= set(map(int, re.findall(r"(?m)^\d{1,10}(?=,)", read_text(nearest))))
