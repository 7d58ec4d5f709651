"""The DICOM measurement report (TID 1500)."""

import io
from collections.abc import Iterator

import numpy as np
import pydicom
from highdicom import sr
from pydicom import uid
from pydicom.sr.coding import Code

from camgui.errors import CamguiError
from camgui.io.export.dicom_source import DicomSource, encoded, stable_uid
from camgui.io.export.report_groups import Part, results_group
from camgui.io.scan import Scan
from camgui.io.writing import Target, write_file
from camgui.outline.model import Outline
from camgui.outline.shapes.geometry import nearest_index
from camgui.study.exams.catalogue import exam_of, examine
from camgui.study.exams.model import Result
from camgui.study.model import Caliper, Structure, Study
from camgui.study.table import Other, rows

_MOST_POINTS = 8190  # in one element, when its length must fit in 16 bits


def write_report(
    path: Target, study: Study, scan: Scan, overwrite: bool = False, *, other: Other = None
) -> None:
    """Write a DICOM structured report: each outline and caliper, and the exam's results.

    Parameters
    ----------
    path : str or Path
    study : Study
    scan : Scan
        Of a DICOM file. The report carries its patient and study tags.
    overwrite : bool
        Whether to replace a file that exists.
    other : (Study, Scan), optional
        A second view, as for `examine`.

    References
    ----------
    DICOM PS3.16, TID 1500.

    Examples
    --------
    >>> import camgui, pydicom.examples, tempfile
    >>> scan = camgui.read_scan(pydicom.examples.get_path("rgb_color"))
    >>> study = camgui.Study().with_caliper(1, 0, (10, 10), (40, 50))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_report(f"{folder}/report.dcm", study, scan)
    ...     pydicom.dcmread(f"{folder}/report.dcm").Modality
    'SR'
    """
    if not study.frames():
        raise CamguiError("there are no measurements to report")
    source = DicomSource(scan, "report")
    table = zip(_items(study), rows(study, scan), strict=True)
    parts = [Part(*item, row, source.header) for item, row in table]
    # highdicom takes tens of milliseconds over a group, so it builds only one of each kind.
    examples = {part.kind: part for part in parts}
    findings = [results_group(*each, source.header) for each in _results(study, scan, other)]
    device = sr.DeviceObserverIdentifyingAttributes(uid=stable_uid("camgui"), name="camgui")
    content = sr.MeasurementReport(
        sr.ObservationContext(
            observer_device_context=sr.ObserverContext(
                sr.CodedConcept("121007", "DCM", "Device"), device
            )
        ),
        procedure_reported=Code("363679005", "SCT", "Imaging procedure"),
        imaging_measurements=[*(part.group() for part in examples.values()), *findings],
    )
    report = sr.ComprehensiveSR(
        evidence=[source.header],
        content=content,
        series_instance_uid=uid.generate_uid(None),
        series_number=900,
        sop_instance_uid=uid.generate_uid(None),
        instance_number=1,
        manufacturer="camgui",
        series_description="Measurements",
        specific_character_set="ISO_IR 192",
        transfer_syntax_uid=(
            uid.ImplicitVRLittleEndian
            if max(len(part.points) for part in parts) > _MOST_POINTS
            else uid.ExplicitVRLittleEndian
        ),
    )
    source.finish(report)
    # Read back, its elements stay encoded until they are touched.
    stored = pydicom.dcmread(io.BytesIO(encoded(report)))
    container = stored.ContentSequence[-1]
    patterns = dict(zip(examples, container.ContentSequence, strict=False))
    filled = [part.filled_into(patterns[part.kind]) for part in parts]
    container.ContentSequence = [*filled, *container.ContentSequence[len(examples) :]]
    write_file(path, encoded(stored), overwrite, scan.path)


def _items(study: Study) -> Iterator[tuple[Structure | Caliper, np.ndarray]]:
    """Each item with its polyline, in the order of the table's rows."""
    for frame in study.frames():
        for item, outline in study.outlines_on(frame):
            yield item, _one_line(outline)
        for line in study.calipers_on(frame):
            yield line, np.array([line.start, line.end])


def _one_line(outline: Outline) -> np.ndarray:
    """A region is one closed line: it goes out to each hole and part, and back the same way."""
    main = outline.contour
    detours = []
    for curve in outline.others:
        start = nearest_index(curve, main[nearest_index(main, curve[0])])
        leaving = nearest_index(main, curve[start])
        detours.append((leaving, np.vstack([curve[start:], curve[: start + 1]])))
    pieces, reached = [], 0
    for leaving, loop in sorted(detours, key=lambda detour: detour[0]):
        pieces += [main[reached : leaving + 1], loop]
        reached = leaving
    return np.vstack([*pieces, main[reached:], main[:1]])


def _results(study: Study, scan: Scan, other: Other) -> Iterator[tuple[str, list[Result]]]:
    """The exam's results under a name for each structure, and one for those about them all."""
    exam, groups = exam_of(study), dict[int | None, list[Result]]()
    for result in examine(study, scan, other=other).results:
        if result.key in exam.columns:
            id = None if result.overall else result.views[0].structure.id
            groups.setdefault(id, []).append(result)
    for results in groups.values():
        yield f"{results[0].subject or exam.title}: results", results
