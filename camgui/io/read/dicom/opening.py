"""A DICOM file as a Scan, with its palette, inversion and rescaling applied."""

import dataclasses
from collections.abc import Callable

import numpy as np
from pydicom import Dataset
from pydicom.pixels import apply_color_lut, apply_modality_lut

from camgui.errors import CamguiError
from camgui.io.read.counts import missing_frames
from camgui.io.read.dicom import frame_items, number_of, read_header, text_of, value_of
from camgui.io.read.dicom.order import with_order
from camgui.io.read.dicom.patient import date_of, patient_of
from camgui.io.read.dicom.pixels import stored_frames
from camgui.io.read.dicom.scale import read_scale, tissue_box
from camgui.io.read.units import rescaled
from camgui.io.scan import HoldsNoImage, Scan, check_size
from camgui.io.source import Source

_TRANSFORMATION = "PixelValueTransformationSequence"
_PET_UNITS = {"BQML": "Bq/ml", "CNTS": "counts", "GML": "g/ml"}


def open_dicom(source: Source) -> Scan:
    file = source.open()
    header = read_header(file)
    _check_image(header)
    declared = max(int(number_of(header, "NumberOfFrames") or 1), 1)
    stored = stored_frames(source, header, file.tell(), declared)
    mapped = _value_mapping(header)
    scale = read_scale(header, stored.shape)
    if scale.aspect == 1 and not scale.sizes:  # an MPEG stream states its own pixels' shape
        scale = dataclasses.replace(scale, aspect=stored.scale.aspect)
    notices = (*stored.notices, *missing_frames(stored.count, declared))
    if stored.count > declared:
        notices += (f"The file holds {stored.count} frames, though its header gives {declared}.",)
    scan = dataclasses.replace(
        stored,
        decode=lambda index: mapped(stored.decode(index), index),
        scale=scale,
        brightness_unit=_brightness_unit(header),
        notices=notices,
        details=patient_of(header),
        visit_key=text_of(header, "StudyInstanceUID"),
        date=date_of(header, "AcquisitionDate", "AcquisitionDateTime", "StudyDate", "ContentDate"),
        tissue_box=None if scale.doubtful else tissue_box(header),
        is_dicom=True,
        modality=text_of(header, "Modality"),
    )
    return with_order(scan, header)


def _check_image(header: Dataset) -> None:
    if "Rows" not in header or "Columns" not in header:
        kind = header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID")
        if "DirectoryRecordSequence" in header:
            raise HoldsNoImage("this is the index of a scanner's export: open its folder")
        if kind and "Image" not in kind.name:
            raise HoldsNoImage("this DICOM file holds no image")
        raise CamguiError("this DICOM file has no pixels: it may be cut short")
    check_size(header.Rows or 0, header.Columns or 0)


def _value_mapping(header: Dataset) -> Callable[[np.ndarray, int], np.ndarray]:
    """A function that turns a frame's stored samples into the values that are shown and measured.

    It also takes the frame's index, since each frame may have a rescale of its own.
    """
    photometric = text_of(header, "PhotometricInterpretation").upper()
    palette = _palette(header) if photometric == "PALETTE COLOR" else None
    rescales = _rescales(header)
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
        return rescaled(pixels, *rescales[min(index, len(rescales) - 1)])

    return mapped


def _brightness_unit(header: Dataset) -> str:
    """The unit of the pixels, such as "HU". Inverted or coloured pixels have none."""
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
    """The slope and intercept of each frame, or the one pair that they share."""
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
