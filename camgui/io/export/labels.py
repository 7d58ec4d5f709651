"""One scan's outlines with a value for each class, in the format that a file's name asks for."""

import io
from collections.abc import Iterable

import numpy as np

from camgui.errors import CamguiError
from camgui.io.export.coco import Coco
from camgui.io.export.images import checked_suffix, pixel_size, png_bytes, tiff_bytes
from camgui.io.export.volumes import nifti_bytes, nrrd_bytes, time_step
from camgui.io.masks.classes import Legend, is_colour, unnamed
from camgui.io.scan import Scan
from camgui.io.stamp import stamp_with
from camgui.io.writing import FilePath, write_file
from camgui.study.exams.views import caution
from camgui.study.model import LabelClass, Study

SUFFIXES = (".png", ".tif", ".tiff", ".nii.gz", ".nii", ".nrrd", ".dcm", ".json")


def write_label_file(
    path: FilePath,
    study: Study,
    scan: Scan,
    overwrite: bool = False,
    classes: Iterable[LabelClass] = (),
    *,
    objects: bool = False,
    polygons: bool = False,
) -> None:
    legend, suffix = Legend(classes, study.structures), checked_suffix(path, SUFFIXES)
    if suffix == ".json":
        coco = Coco(legend, polygons)
        coco.add(scan.name, study, scan)
        content = coco.to_bytes()
    else:
        content = label_bytes(suffix, study, scan, legend, objects)
    write_file(path, content, overwrite, scan.path)


def values_of(study: Study, legend: Legend, objects: bool) -> dict[int, int]:
    """Each structure's value, by its id: its class's or, with `objects`, its own from 1."""
    numbered = enumerate(study.structures, 1)
    return {item.id: n if objects else legend.class_of(item).value for n, item in numbered}


def label_bytes(suffix: str, study: Study, scan: Scan, legend: Legend, objects: bool) -> bytes:
    if suffix == ".dcm":
        from camgui.io.export.segmentation import segmentation_bytes

        return segmentation_bytes(study, scan, legend)
    size, values = pixel_size(study, scan), values_of(study, legend, objects)
    labels = {values[item.id]: legend.class_of(item) for item in study.structures}
    meanings = {
        value: [label.value, "" if label == unnamed(label.value) else label.name]
        for value, label in labels.items()
    }
    stamp = stamp_with(
        {"values": dict(sorted(meanings.items())), "empty": sorted(study.empty_frames)}
    )
    frames = (_painted(study, frame, scan.shape, values) for frame in range(len(scan)))
    if suffix in (".nii", ".nii.gz", ".nrrd"):
        note = caution(*(it for item in study.structures for it in item.outlines.values()))
        if suffix == ".nrrd":
            return nrrd_bytes(np.array(list(frames)), scan, size, note, stamp)
        return nifti_bytes(np.array(list(frames)), scan, size, note, stamp, suffix != ".nii")
    if values and all(map(is_colour, values.values())):
        frames = (np.dstack([it >> 16, it >> 8, it]).astype(np.uint8) for it in frames)
    pages = ((pixels, _description(study, scan, frame)) for frame, pixels in enumerate(frames))
    if suffix != ".png":
        return tiff_bytes(pages, size, stamp)
    pixels, description = next(pages)
    if len(scan) > 1 or pixels.itemsize > 2:
        raise CamguiError("a PNG holds one frame, and values up to 65,535: use .tif")
    return png_bytes(pixels, description, size, stamp)


def same_labels(first: bytes, second: bytes) -> bool:
    """Whether two files hold the same labels. DICOM files may differ in their UIDs and times."""
    if not first[128:132] == second[128:132] == b"DICM":
        return first == second
    import pydicom

    one, other = (pydicom.dcmread(io.BytesIO(content)) for content in (first, second))
    groups = ("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence")
    keywords = ("ImageComments", "SegmentSequence", *groups, "PixelData")
    return all(one.get(keyword) == other.get(keyword) for keyword in keywords)


def _painted(
    study: Study, frame: int, shape: tuple[int, int], values: dict[int, int]
) -> np.ndarray:
    """One frame's label image. Where outlines overlap, the smaller is on top."""
    labels = np.zeros(shape, np.min_scalar_type(max(values.values(), default=0)))
    for item, outline in sorted(study.outlines_on(frame), key=lambda pair: -pair[1].area()):
        patch = outline.patch
        labels[patch.window][patch.mask] = values[item.id]
    return labels


def _description(study: Study, scan: Scan, frame: int) -> str:
    """A page's review state. The first also gives ImageJ the distance or time between pages."""
    outlines = [outline for _, outline in study.outlines_on(frame)]
    status = caution(*outlines) if outlines or frame in study.empty_frames else "not labelled"
    if frame == 0 and scan.slice_spacing:
        axis = f"slices={len(scan)}\nspacing={scan.slice_spacing / 10:.9g}"
    elif frame == 0 and scan.axis == "time" and (step := time_step(scan)):
        axis = f"frames={len(scan)}\nfinterval={step:.9g}"
    else:
        return status
    unit = "unit=cm\n" if pixel_size(study, scan) else ""
    return f"ImageJ=1.11a\nimages={len(scan)}\n{axis}\n{unit}status={status}\n"
