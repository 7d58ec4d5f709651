"""A DICOM file as a Scan."""

import dataclasses

from pydicom import Dataset

from camgui.errors import CamguiError
from camgui.io.read.counts import missing_frames
from camgui.io.read.dicom import number_of, read_header, text_of
from camgui.io.read.dicom.order import with_order
from camgui.io.read.dicom.patient import date_of, patient_of
from camgui.io.read.dicom.pixels import stored_frames
from camgui.io.read.dicom.scale import read_scale, tissue_box
from camgui.io.read.dicom.values import brightness_unit, value_mapping
from camgui.io.scan import HoldsNoImage, Scan, check_size
from camgui.io.source import Source


def open_dicom(source: Source) -> Scan:
    file = source.open()
    header = read_header(file)
    _check_image(header)
    declared = max(int(number_of(header, "NumberOfFrames") or 1), 1)
    stored = stored_frames(source, header, file.tell(), declared)
    mapped = value_mapping(header)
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
        brightness_unit=brightness_unit(header),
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
