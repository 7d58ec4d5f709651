"""Masks become saved work, to review and correct."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.io.masks.classes import read_names, unnamed
from camgui.io.masks.matching import match_masks
from camgui.io.masks.reading import read_labels
from camgui.io.progress import Progress, Tally
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import Problem, list_scans, mask_stem
from camgui.io.scan import Scan
from camgui.io.source import cause_of, reading
from camgui.io.store.classes import add_classes, classes_of
from camgui.io.store.saved_work import change_saved
from camgui.io.writing import Target, real_path
from camgui.outline.model import Outline
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.patch import Patch
from camgui.study.model import LabelClass, Study

HAS_WORK = "its scan already has saved work, which was kept"

Change = Callable[[Scan, str, Callable[[Study], Study]], Study]


class HasWork(CamguiError):
    """Nothing was imported, because the caller had not asked to replace outlines."""


def import_masks(
    images: Target, masks: Target, *, reviewed: bool = False, replace: bool = False
) -> Tally:
    """Make masks the saved work of the scans that their names fit, as `camgui import` does.

    Parameters
    ----------
    images, masks : str or Path
        Two folders, or two files. Each value in a mask becomes a class.
    reviewed : bool
        Whether the masks count as signed off. If not, they wait for review.
    replace : bool
        Whether to replace outlines that are saved already. They stay recoverable in the window.

    Returns
    -------
    Tally
        The count of scans `done`, and the `problems`, each a path and its cause.

    Examples
    --------
    >>> import camgui, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_labels(f"{folder}/a.png", np.arange(400).reshape(20, 20))
    ...     camgui.write_labels(f"{folder}/a_mask.png", np.ones((10, 10), int))
    ...     camgui.import_masks(folder, folder).problems[0][1]
    'the mask is 10 × 10 pixels, and its scan is 20 × 20'
    """
    return Tally.of(import_steps(Path(images), Path(masks), reviewed=reviewed, replace=replace))


def import_steps(
    images: Path,
    masks: Path,
    *,
    classes: Iterable[LabelClass] = (),
    reviewed: bool = False,
    replace: bool = False,
    change: Change = change_saved,
) -> Iterator[Progress]:
    """A step for each scan that has a mask, and for each mask that has no scan."""
    images, masks = images.absolute(), masks.absolute()
    matched, problems = _matched(images, masks)
    folder = images if images.is_dir() else images.parent
    named = [*read_names(masks if masks.is_dir() else masks.parent), *classes_of(folder), *classes]
    total, taken = len(matched) + len(problems), set()

    def take(path: Path, files: list[Path]) -> None:
        try:
            scan = read_scan(path)
        except CamguiError as error:
            raise CamguiError(f"its scan cannot be read: {cause_of(error)}") from error
        new = _study_of(scan, files, named, None, reviewed)
        again = scan.fingerprint in taken  # work is kept under a file's content, not its name
        try:
            change(scan, "Import masks", lambda old: _merged(old, new, replace and not again))
        except HasWork:
            if not again:
                raise
            raise CamguiError("its scan is an exact copy of one that has another mask") from None
        taken.add(scan.fingerprint)
        add_classes(folder, [item.label for item in new.structures if item.label])

    for done, (path, cause) in enumerate(problems.items(), 1):
        yield Progress(done, total, path, "failed", cause)
    for done, (path, files) in enumerate(matched.items(), len(problems) + 1):
        try:
            take(path, files)
        except CamguiError as error:
            yield Progress(done, total, files[0], "failed", cause_of(error))
        else:
            yield Progress(done, total, path, "done")


def with_masks(
    study: Study,
    scan: Scan,
    paths: Sequence[Path],
    *,
    classes: Iterable[LabelClass] = (),
    frame: int = 0,
    reviewed: bool = False,
    replace: bool = False,
) -> Study:
    """The study with these masks' outlines in place of its own. One picture goes on `frame`."""
    new = _study_of(scan, paths, [*read_names(paths[0].parent), *classes], frame, reviewed)
    if len(scan) == 1 or new.empty_frames | set(new.frames()) != {frame}:
        return _merged(study, new, replace)
    if study.outlines_on(frame) and not replace:
        raise HasWork(HAS_WORK)
    study = study.marked_empty(frame)  # the other frames of the loop stay as they are
    for item in new.structures:
        free = (s for s in study.structures if s.label == item.label and frame not in s.outlines)
        id = next((s.id for s in free), study.next_id)
        study = study.with_outlines(id, item.outlines).classed(id, item.label)
    return study


def _matched(images: Path, masks: Path) -> tuple[dict[Path, list[Path]], dict[Path, str]]:
    for path in (images, masks):
        with reading(path.name):
            path.stat()
    if images.is_file() and masks.is_file():
        return {images: [masks]}, {}
    unlisted: list[Problem] = []
    scans = list_scans(images, unlisted) if images.is_dir() else [images]
    files = list_scans(masks, unlisted, masks=True) if masks.is_dir() else [masks]
    if real_path(images).is_relative_to(real_path(masks)):  # the scans are among the files
        listed = set(map(os.path.realpath, scans))
        files = [f for f in files if mask_stem(f) or os.path.realpath(f) not in listed]
    listed = set(map(os.path.realpath, files))
    scans = [scan for scan in scans if os.path.realpath(scan) not in listed]
    if not (scans and files):
        raise CamguiError(f"there are no {'masks' if scans else 'scans'} in that folder")
    roots = [path if path.is_dir() else path.parent for path in (images, masks)]
    matched, problems = match_masks(scans, roots[0], files, roots[1])
    if images.is_file():  # the other masks are other scans'
        problems = {mask: why for mask, why in problems.items() if "no scan" not in why}
        if not (matched or problems):
            raise CamguiError("no mask in that folder is named like the scan")
    return matched, dict(unlisted) | problems


def _study_of(
    scan: Scan, paths: Sequence[Path], classes: list[LabelClass], frame: int | None, reviewed: bool
) -> Study:
    """A structure for each value in each file. Masks with nothing in them say "nothing here"."""
    study, frames = Study(), set()
    names = {label.value: label for label in classes if label != unnamed(label.value)}
    for path in paths:
        found: dict[int, dict[int, Outline]] = {}
        with reading(path.name):
            for index, labels in read_labels(path, scan, frame):
                frames.add(index)
                for value in np.unique(labels[labels > 0]).tolist():
                    contour, *others = curves_of(Patch(labels == value), scan.shape)
                    found.setdefault(value, {})[index] = Outline(
                        contour, scan.shape, "imported", others=tuple(others), reviewed=reviewed
                    )
        for value, outlines in sorted(found.items()):
            id = study.next_id
            study = study.with_outlines(id, outlines).classed(id, names.get(value, unnamed(value)))
    return study if study.structures else Study(empty_frames=frozenset(frames))


def _merged(old: Study, new: Study, replace: bool) -> Study:
    """Calipers, the scale and the exam stay. Importing the same masks again changes nothing."""
    if _same_outlines(old, new):
        for before, now in zip(old.structures, new.structures, strict=True):
            old = old.accepted(before.id, [k for k, it in now.outlines.items() if it.reviewed])
        return old
    if (old.structures or old.empty_frames) and not replace:
        raise HasWork(HAS_WORK)
    last = old.next_id - 1
    structures = tuple(changed(item, id=last + item.id) for item in new.structures)
    return changed(old, structures=structures, empty_frames=new.empty_frames)


def _same_outlines(old: Study, new: Study) -> bool:
    def content(study: Study) -> list[object]:
        return [
            (item.label and item.label.value, frame, [c.tolist() for c in outline.curves])
            for item in study.structures
            for frame, outline in item.outlines.items()
        ]

    return old.empty_frames == new.empty_frames and content(old) == content(new)
