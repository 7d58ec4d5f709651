"""From stored samples to what is shown and measured: palettes, inversion and rescaling."""

from collections.abc import Callable

import numpy as np
from pydicom import Dataset
from pydicom.pixels import apply_color_lut, apply_modality_lut

from camgui.io.read.dicom import frame_items, number_of, text_of, value_of
from camgui.io.read.units import rescaled

_TRANSFORMATION = "PixelValueTransformationSequence"
_PET_UNITS = {"BQML": "Bq/ml", "CNTS": "counts", "GML": "g/ml"}


def value_mapping(header: Dataset) -> Callable[[np.ndarray, int], np.ndarray]:
    """A function of a frame's samples and its index."""
    photometric = text_of(header, "PhotometricInterpretation").upper()
    palette = _palette(header) if photometric == "PALETTE COLOR" else None
    lines = _rescales(header)
    stated_bits = int(number_of(header, "BitsStored") or 64)

    def mapped(pixels: np.ndarray, index: int) -> np.ndarray:
        if pixels.ndim == 3:
            return pixels
        if palette is not None:
            return palette.take(pixels, axis=0, mode="wrap")
        # A compressed stream may be deeper or shallower than the header says.
        most = 8 * pixels.itemsize
        bits = stated_bits if most - 8 < stated_bits < most else most
        if value_of(header, "ModalityLUTSequence"):
            pixels = apply_modality_lut(pixels, header)
            bits = header.ModalityLUTSequence[0].LUTDescriptor[2]
        if photometric == "MONOCHROME1":
            pixels = 2**bits - 1 - pixels if pixels.dtype.kind == "u" else -1 - pixels
        return rescaled(pixels, *lines[min(index, len(lines) - 1)])

    return mapped


def brightness_unit(header: Dataset) -> str:
    """Such as "HU". Inverted or coloured pixels have none, whatever the stored ones had."""
    if text_of(header, "PhotometricInterpretation").upper() != "MONOCHROME2":
        return ""
    item = frame_items(header, _TRANSFORMATION)[0]
    if tables := value_of(header, "ModalityLUTSequence"):
        unit = text_of(tables[0], "ModalityLUTType")
    elif number_of(item, "RescaleIntercept") is None:
        return ""
    else:  # a CT need only name its unit when that is not HU
        unit = text_of(item, "RescaleType") or ("HU" if text_of(header, "Modality") == "CT" else "")
    return _PET_UNITS.get(text_of(header, "Units"), "" if unit == "US" else unit)  # unspecified


def _rescales(header: Dataset) -> list[tuple[float, float]]:
    if value_of(header, "ModalityLUTSequence"):
        return [(1, 0)]
    return [
        (number_of(item, "RescaleSlope") or 1, number_of(item, "RescaleIntercept") or 0)
        for item in frame_items(header, _TRANSFORMATION)
    ]


def _palette(header: Dataset) -> np.ndarray:
    """8-bit RGB for every index."""
    width = 1 if header.BitsAllocated <= 8 else 2
    colours = apply_color_lut(np.arange(256**width, dtype=f"u{width}"), header)[:, :3]
    # 16-bit entries fill the whole word in some files and only its low byte in others.
    return (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8)
