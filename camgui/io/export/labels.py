"""One scan's outlines with a value for each class, in the format that a file's name asks for."""

import io
from collections.abc import Iterable

import numpy as np

from camgui.errors import CamguiError
from camgui.io.export.coco import Coco
from camgui.io.export.images import checked_suffix, png_bytes, tiff_bytes
from camgui.io.export.volumes import nifti_bytes, nrrd_bytes
from camgui.io.masks.classes import COLOUR, Legend
from camgui.io.masks.painting import painted, pixel_size
from camgui.io.scan import Scan
from camgui.io.writing import Target, write_file
from camgui.study.exams.model import caution
from camgui.study.model import LabelClass, Study

SUFFIXES = (".png", ".tif", ".tiff", ".nii.gz", ".nii", ".nrrd", ".dcm", ".json")


def write_label_file(
    path: Target,
    study: Study,
    scan: Scan,
    overwrite: bool = False,
    classes: Iterable[LabelClass] = (),
) -> None:
    legend = Legend(classes).add(study.structures)
    content = label_bytes(checked_suffix(path, SUFFIXES), study, scan, legend)
    write_file(path, content, overwrite, scan.path)


def label_bytes(suffix: str, study: Study, scan: Scan, legend: Legend) -> bytes:
    if suffix == ".dcm":
        from camgui.io.export.segmentation import segmentation_bytes

        return segmentation_bytes(study, scan)
    if suffix == ".json":
        coco = Coco(legend)
        coco.add(scan.name, study, scan)
        return coco.to_bytes()
    size = pixel_size(study, scan)
    frames = (painted(study, frame, scan.shape, legend) for frame in range(len(scan)))
    if suffix in (".nii", ".nii.gz", ".nrrd"):
        note = caution(*(it for item in study.structures for it in item.outlines.values()))
        if suffix == ".nrrd":
            return nrrd_bytes(np.array(list(frames)), scan, size, note)
        return nifti_bytes(np.array(list(frames)), scan, size, note, packed=suffix != ".nii")
    if study.structures and all(legend.value(item) // COLOUR == 1 for item in study.structures):
        frames = (np.dstack([it >> 16, it >> 8, it]).astype(np.uint8) for it in frames)
    pages = ((labels, _description(study, frame)) for frame, labels in enumerate(frames))
    if suffix != ".png":
        return tiff_bytes(pages, size)
    labels, description = next(pages)
    if len(scan) > 1 or labels.itemsize > 2:
        raise CamguiError("a PNG holds one frame, and values up to 65,535: use .tif")
    return png_bytes(labels, description, size)


def same_labels(first: bytes, second: bytes) -> bool:
    """Whether two files say the same. Two DICOM files never share their UIDs and times."""
    if not first[128:132] == second[128:132] == b"DICM":
        return first == second
    import pydicom

    one, other = (pydicom.dcmread(io.BytesIO(content)) for content in (first, second))
    groups = ("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence")
    return all(one.get(k) == other.get(k) for k in ("SegmentSequence", *groups, "PixelData"))


def _description(study: Study, frame: int) -> str:
    outlines = [outline for _, outline in study.outlines_on(frame)]
    return caution(*outlines) if outlines or frame in study.empty_frames else "not labelled"
