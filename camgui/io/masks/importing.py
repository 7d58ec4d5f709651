"""Masks become saved work, to review and correct."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.masks.classes import COLOUR, unnamed
from camgui.io.masks.files import MaskFile
from camgui.io.masks.matching import Pairs, find_pairs
from camgui.io.masks.model import DrawnOn, ImportOptions, Mask, Request, Segment
from camgui.io.masks.objects import as_objects, filled, is_thin_ring
from camgui.io.masks.placing import fitted
from camgui.io.names import plain
from camgui.io.progress import Progress, Tally
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import cause_of, reading
from camgui.io.store.classes import add_classes, classes_of, with_classes
from camgui.io.store.saved_work import change_saved
from camgui.io.writing import FilePath
from camgui.outline.model import Outline
from camgui.outline.shapes.contour import curves_of
from camgui.study.model import Annotation, LabelClass, Study
from camgui.text import counted

HAS_WORK = "its scan already has saved work, which was kept"
MANY_VALUES = "each of its many values became a class, though they may be objects of one class"
THIN_RING = "a thin ring was imported as it is, though it may be a line round a structure"
FROM_THE_FOLDER = "has no name, and was taken to be the folder's class"

_MANY = 16  # values

ChangeSaved = Callable[[Scan, str, Callable[[Study], Study]], Study]


class HasWork(CamguiError):
    """Nothing was imported, because the caller had not asked to replace outlines."""


def import_masks(
    images: FilePath,
    masks: FilePath,
    *,
    reviewed: bool = False,
    replace: bool = False,
    pattern: str = "",
    objects: str | bool = "",
    fill: bool = False,
    drawn_on: DrawnOn = "",
) -> Tally:
    """Make masks the saved work of the scans that they belong to, as `camgui import` does.

    Parameters
    ----------
    images, masks : str or Path
        Each is a folder or a file. Masks may be label images, volumes, DICOM segmentations,
        ImageJ ROI sets, or labelme, COCO or YOLO files.
    reviewed : bool
        Whether the masks count as signed off. If not, they wait for review.
    replace : bool
        Whether to replace outlines that are saved already. They stay recoverable in the window.
    pattern : str
        How masks are named, such as "{name}_{class}", where `{name}` is the scan's. To say how
        the scans are named too, put that first: "scan_{name}=outline_{name}".
    objects : str or True
        The name of a class. Each value, or each separate part of a single value, becomes an
        object of it. Otherwise each value becomes a class.
    fill : bool
        Whether the masks are lines round the structures, to be filled.
    drawn_on : {"shown", "stored"}
        For a photograph with an EXIF turn, or slices that are stored out of order: whether the
        mask fits the scan as camgui shows it, or as it is stored.

    Returns
    -------
    Tally
        The count of scans `done`, and the `problems` and `notices`, each a path and a text.

    Examples
    --------
    >>> import camgui, numpy as np, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_labels(f"{folder}/a.png", np.arange(400).reshape(20, 20))
    ...     camgui.write_labels(f"{folder}/a_mask.png", np.ones((10, 10), int))
    ...     camgui.import_masks(folder, folder).problems[0][1]
    'the mask is 10 × 10 pixels, and its scan is 20 × 20'
    """
    if drawn_on not in ("", "shown", "stored"):
        raise CamguiError('drawn_on is "shown" or "stored"')
    name = "object" if objects is True else objects or ""
    options = ImportOptions(reviewed, replace, pattern, name, fill, drawn_on)
    return Tally.of(import_steps(Path(images), Path(masks), options))


def import_steps(
    images: Path, masks: Path, options: ImportOptions, change: ChangeSaved = change_saved
) -> Iterator[Progress]:
    """A step for each scan that has a mask, and for each mask that has no scan."""
    pairs = find_pairs(images, masks, options.pattern)
    folder = images if images.is_dir() else images.parent
    importer = Importer(pairs, classes_of(folder), options)
    total, taken, notices = len(pairs.masks) + len(pairs.problems), set(), Counter[str]()

    def take(path: Path) -> None:
        try:
            scan = read_scan(path)
        except CamguiError as error:
            raise CamguiError(f"its scan cannot be read: {cause_of(error)}") from error
        new, remarks = importer.study_for(scan, pairs.masks[path])
        again = scan.fingerprint in taken  # work is kept under a file's content, not its name
        replace = options.replace and not again
        try:
            change(scan, "Import masks", lambda old: _merged(old, new, replace))
        except HasWork:
            if not again:
                raise
            raise CamguiError("its scan is an exact copy of one that has another mask") from None
        taken.add(scan.fingerprint)
        notices.update(remarks)
        add_classes(folder, [item.label for item in new.structures if item.label])

    for done, (path, cause) in enumerate(pairs.problems, 1):
        yield Progress(done, total, path, "failed", cause)
    for done, path in enumerate(pairs.masks, len(pairs.problems) + 1):
        try:
            take(path)
        except CamguiError as error:
            culprit = vars(error).get("place", pairs.masks[path][0].place)
            yield Progress(done, total, culprit, "failed", cause_of(error))
        else:
            yield Progress(done, total, path, "done")
    if notices:
        lines = [f"for {counted(n, 'scan')}, {text}" for text, n in notices.items()]
        yield Progress(total, total, masks, notices=lines)


class Importer:
    """Makes studies of masks. A class keeps one value through all of them."""

    def __init__(self, pairs: Pairs, known: Iterable[LabelClass], options: ImportOptions) -> None:
        self._options, self._classes = options, list(known)
        self._listed = {label.value: label.name for label in self._classes}
        words = {plain(file.word) for files in pairs.masks.values() for file in files}
        self._words_are_classes = len(words) > 1 or "{class}" in options.pattern

    def study_for(
        self, scan: Scan, files: Sequence[MaskFile], frame: int | None = None
    ) -> tuple[Study, list[str]]:
        """A study of these masks alone, and what the user should know. See `fitted` for `frame`."""
        masks = [self._read(file, scan, frame) for file in files]
        segments = [segment for mask in masks for segment in mask.segments]
        classes = with_classes(self._classes, [LabelClass(s.value, s.name) for s in segments])
        self._classes, counts, structures = list(classes.values()), Counter[str](), []
        for id, segment in enumerate(segments, 1):
            label = classes[plain(segment.name)]
            counts[label.name] += 1
            name = label.name if counts[label.name] == 1 else f"{label.name} {counts[label.name]}"
            outlines = self._outlines(segment, scan)
            structures.append(Annotation(id, name, label.colour, outlines, label=label))
        notices = [notice for mask in masks for notice in mask.notices]
        if any(is_thin_ring(it) for segment in segments for it in segment.regions.values()):
            notices.append(THIN_RING)
        empty = frozenset[int]().union(*(mask.empty or () for mask in masks))
        empty = empty.difference(*(item.outlines for item in structures))
        return Study(tuple(structures), empty_frames=empty), list(dict.fromkeys(notices))

    def _read(self, file: MaskFile, scan: Scan, frame: int | None) -> Mask:
        """One file's mask, laid on the scan's frames, with a name for each segment."""
        options, usual = self._options, [label.value for label in self._classes]
        try:
            with reading(file.path.name):
                mask = file.read(Request(scan, frame, options.drawn_on, usual))
                mask = fitted(mask, scan, options.drawn_on, frame)
        except CamguiError as error:
            vars(error)["place"] = file.place
            raise
        segments = mask.segments
        nameless = [segment for segment in segments if not segment.name]
        values = {segment.value for segment in nameless}
        if file.word and len(values) == 1:
            # If every mask ends in "_manual", that is no class, and a 2 is not the others' 1.
            is_class = self._words_are_classes or not 1 < min(values) < 128
            for segment in nameless if is_class else ():
                segment.name, segment.value = file.word, 0
        if options.fill:
            for segment in segments:
                segment.regions = {k: filled(patch) for k, patch in segment.regions.items()}
        if options.objects:
            word = file.word if self._words_are_classes else ""
            segments = as_objects(segments, word or options.objects)
        elif len(values) > _MANY:
            mask.notices.append(MANY_VALUES)
        for segment in (segment for segment in segments if not segment.name):
            listed = "" if file.has_names else self._listed.get(segment.value)
            segment.name = listed or unnamed(segment.value).name
            if segment.name != unnamed(segment.value).name:
                mask.notices.append(f"the value {segment.value} {FROM_THE_FOLDER} {listed!r}")
            if file.word and segment.value < COLOUR and not listed:
                segment.name = f"{file.word} {segment.value}".removesuffix(" 1")
        return changed(mask, segments=segments)

    def _outlines(self, segment: Segment, scan: Scan) -> dict[int, Outline]:
        outlines = {}
        for frame, patch in sorted(segment.regions.items()):
            contour, *others = curves_of(patch, scan.shape)
            reviewed = self._options.reviewed
            outlines[frame] = Outline(
                contour, scan.shape, "imported", others=tuple(others), reviewed=reviewed
            )
        return outlines


def with_imported(study: Study, new: Study, scan: Scan, frame: int, replace: bool) -> Study:
    """The study with `new`'s outlines in place of its own, or of only this frame's."""
    if len(scan) == 1 or new.empty_frames | set(new.frames()) != {frame}:
        return _merged(study, new, replace)
    if study.outlines_on(frame) and not replace:
        raise HasWork(HAS_WORK)
    study = study.marked_empty(frame)
    for item in new.structures:
        alike = (s for s in study.structures if s.label and _class(s) == _class(item))
        id = next((s.id for s in alike if frame not in s.outlines), study.next_id)
        study = study.with_outlines(id, item.outlines).classed(id, item.label)
    return study


def _merged(old: Study, new: Study, replace: bool) -> Study:
    """The old study with the new one's structures. Its calipers, scale and exam stay.

    Importing the same masks again changes nothing.
    """
    if _content(old) == _content(new):
        for before, now in zip(old.structures, new.structures, strict=True):
            old = old.accepted(before.id, [k for k, it in now.outlines.items() if it.reviewed])
        return old
    if (old.structures or old.empty_frames) and not replace:
        raise HasWork(HAS_WORK)
    last = old.next_id - 1
    structures = tuple(changed(item, id=last + item.id) for item in new.structures)
    return changed(old, structures=structures, empty_frames=new.empty_frames)


def _content(study: Study) -> object:
    return study.empty_frames, [
        (_class(item), {k: [c.tolist() for c in it.curves] for k, it in item.outlines.items()})
        for item in study.structures
    ]


def _class(item: Annotation) -> str:
    return plain(item.class_name)
