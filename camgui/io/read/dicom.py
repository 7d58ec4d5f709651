"""DICOM stills and loops: what the header says."""

import re
from typing import BinaryIO

import numpy as np
import pydicom
from pydicom import Dataset, uid

from camgui.errors import CamguiError
from camgui.io.read.dicom_pixels import frame_decoder
from camgui.io.read.dicom_scale import read_scale, tissue_box
from camgui.io.scan import HoldsNoImage, Scan, check_size
from camgui.io.source import Source

_MOST_FRAMES = 100_000


def read_header(file: BinaryIO) -> Dataset:
    """Leaves the file at its pixel data."""
    header = pydicom.dcmread(file, stop_before_pixels=True, force=True)
    if "TransferSyntaxUID" not in header.file_meta:  # an old file, with no preamble
        implicit = header.original_encoding[0]
        syntax = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
        header.file_meta.TransferSyntaxUID = syntax
    return header


def open_dicom(source: Source) -> Scan:
    file = source.open()
    header = read_header(file)
    if "Rows" not in header or "Columns" not in header:
        kind = header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID")
        if kind and "Image" not in kind.name:
            raise HoldsNoImage("this DICOM file holds no image")
        raise CamguiError("this DICOM file has no pixels: it may be cut short")
    check_size(header.Rows, header.Columns)
    count = int(header.get("NumberOfFrames") or 1)
    if not 0 < count <= _MOST_FRAMES:
        raise CamguiError(f"its header gives {count} frames, and the limit is {_MOST_FRAMES:,}")
    return Scan(
        "DICOM",
        (header.Rows, header.Columns),
        count,
        frame_decoder(source, header, count, file.tell()),
        scale=read_scale(header),
        frame_times=_frame_times(header, count),
        patient=_patient(header),
        patient_key=patient_key(header),
        visit_key=str(header.get("StudyInstanceUID") or ""),
        date=_date(header),
        tissue_box=tissue_box(header),
        is_dicom=True,
    )


def _frame_times(header: Dataset, count: int) -> tuple[float, ...] | None:
    try:
        # Each entry of the vector is the time since the frame before, so the first says nothing.
        steps = np.array(header.get("FrameTimeVector") or [], float, ndmin=1)[1:]
        if len(steps) != count - 1 or not (steps > 0).all():
            rate = header.get("CineRate") or header.get("RecommendedDisplayFrameRate")
            steps = np.full(count - 1, float(header.get("FrameTime") or 1000 / rate))
    except (TypeError, ValueError):
        return None
    if count == 1 or not (np.isfinite(steps) & (steps > 0)).all():
        return None
    return (0.0, *(np.cumsum(steps) / 1000).tolist())


def _patient(header: Dataset) -> str:
    family, *others = str(header.get("PatientName") or "").split("=")[0].split("^")
    name = ", ".join(filter(None, [family.strip(), " ".join(others).strip()]))
    number = str(header.get("PatientID") or "").strip()
    return " · ".join(filter(None, [name, number and f"ID {number}"]))


def patient_key(header: Dataset) -> str:
    name = re.findall(r"\w+", str(header.get("PatientName") or "").casefold())
    number = str(header.get("PatientID") or "").strip()
    return f"{' '.join(name)}/{number}" if name or number else ""


def _date(header: Dataset) -> str:
    for keyword in ("AcquisitionDate", "StudyDate", "ContentDate"):
        if parts := re.match(r"(\d{4})\D?(\d\d)\D?(\d\d)", str(header.get(keyword) or "")):
            return "-".join(parts.groups())
    return ""
