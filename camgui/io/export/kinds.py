"""The kinds of mask file that one scan's outlines can be saved as, for a save dialog."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from camgui.io.scan import Scan
from camgui.study.model import Study


def mask_kinds(study: Study, scan: Scan, frame: int) -> dict[str, Callable[[Path, bool], None]]:
    """Each file type that fits, the usual first, and its `write(path, overwrite)`."""

    def white(path: Path, overwrite: bool) -> None:
        from camgui.io.export.images import write_masks

        write_masks(path, study, scan, frame, overwrite)

    def labels(path: Path, overwrite: bool, **options: bool) -> None:
        from camgui.io.export.labels import write_label_file
        from camgui.io.store.classes import classes_of

        classes = classes_of(scan.path.parent) if scan.path else ()
        write_label_file(path, study, scan, overwrite, classes, **options)

    def rois(path: Path, overwrite: bool) -> None:
        from camgui.io.export.rois import write_rois

        write_rois(path, study, overwrite)

    still, outlined = len(scan) == 1, bool(study.structures)
    picture = "png" if still else "tif"
    by_class = f"Label image with a value for each class (*.{picture})"
    offers = [
        (by_class, labels, any(item.label for item in study.structures) or not outlined),
        ("White on black (*.png)", white, still),
        ("White on black, this frame (*.png)", white, not still and study.outlines_on(frame)),
        ("White on black, a page for each frame (*.tif)", white, not still),
        ("White on black, a PNG for each outline (*.zip)", white, outlined),
        (by_class, labels, True),
        (
            f"Label image with a value for each outline (*.{picture})",
            partial(labels, objects=True),
            len(study.structures) > 1,
        ),
        ("NIfTI (*.nii.gz)", labels, True),
        ("NRRD (*.nrrd)", labels, True),
        ("DICOM segmentation (*.dcm)", labels, outlined and scan.is_dicom),
        ("COCO (*.json)", labels, True),
        ("COCO with polygons (*.json)", partial(labels, polygons=True), outlined),
        ("ImageJ ROI set (*.zip)", rois, study.frames()),
    ]
    return {title: write for title, write, fits in offers if fits}  # type: ignore[misc]
