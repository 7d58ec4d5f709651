"""The open visit: reading the other images of the scan's visit, and changing any of them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.io.store import visit_records, visits
from camgui.io.store.records import DamagedStudy
from camgui.io.store.saved_work import change_saved, replace_saved
from camgui.io.store.visits import SavedVisit
from camgui.study.model import Study
from camgui.study.patient import VisitDetails
from camgui.study.visit import Visit
from camgui.workspace.autosave import Autosave
from camgui.workspace.opener import Opener
from camgui.workspace.pending import PendingEdit
from camgui.workspace.shared_scale import may_share_scale, may_take_scale, with_shared_scale
from camgui.workspace.workspace import Workspace

_JOB = "visit"

Images = tuple[str, list[Path]]  # a title, and the files under it


class OpenVisit:
    """Keeps `workspace.visit` whole and saved. Call it on the workspace's thread.

    The visit is read on another thread, and no edit waits for it. Until then it has one image.
    """

    def __init__(self, workspace: Workspace, opener: Opener, autosave: Autosave) -> None:
        self.autosave = autosave
        self.nearby: Sequence[Path] = ()  # the files of the open folder
        self._workspace, self._opener = workspace, opener
        self._up_to_date = False
        self._waiting: list[Callable[[], object]] = []
        self._around: Sequence[Path] = ()
        self._other_visits: list[Images] = []
        self._alike: list[Path] = []
        self._recorded: Scan | None = None
        workspace.scan_changed.connect(self._follow_scan)
        workspace.edited.connect(lambda _: self._record_scan())
        autosave.changed_other.connect(self._follow_other)

    @property
    def paths(self) -> list[Path]:
        """All its images, with or without work."""
        return list(filter(None, self._workspace.saved_visit.files))

    @property
    def missing(self) -> int:
        """How many of its files have work and cannot be read."""
        return len(self._workspace.saved_visit.missing)

    @property
    def earlier(self) -> list[Images]:
        """The patient's other visits, the latest first, then the rest of a picture's folder."""
        hidden, scan, own = self._workspace.details_hidden, self._workspace.scan, set(self.paths)
        groups = [
            (f"Visit of {date}" if date and not hidden else "Another visit", paths)
            for date, paths in self._other_visits
        ]
        own.update(path for _, paths in groups for path in paths)
        if scan and not scan.visit_key and (rest := [p for p in self._around if p not in own]):
            groups.append(("The rest of this folder", rest))
        return groups

    @property
    def scale_takers(self) -> list[Path]:
        """The visit's other pictures that are like this one and have no scale of the user's own."""
        work = self._workspace.saved_visit.work
        return [p for p in self._alike if p not in work or may_take_scale(work[p][0])]

    def look_among(self, paths: Sequence[Path]) -> None:
        """Take the files of the open folder, in which a visit's images are looked for."""
        self.nearby, scan = paths, self._workspace.scan
        if scan and scan.path in paths:
            self.refresh()
        elif paths:
            self._up_to_date = False

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        """Read the visit again. `then` is called once it is in, unless the scan is left first."""
        workspace, scan = self._workspace, self._workspace.scan
        self._waiting += [then] if then else []
        if scan and scan.source:
            self._up_to_date = False
            work = partial(self._read, scan, self.nearby)
            workspace.jobs.latest(_JOB, work, self._take, failed=self._fail_to_read, scope="scan")
        else:
            self._answer()

    def go_to(self, image: Scan | Path, frame: int | None = None, id: int | None = None) -> None:
        """Open one of its images, unless that is on screen, and show a frame and an annotation."""
        workspace, shown = self._workspace, self._workspace.scan
        path = image if isinstance(image, Path) else image.path

        def show() -> None:
            if frame is not None:
                workspace.set_frame(frame)
            if id is not None:
                workspace.select(id)

        if shown and (image is shown or path == shown.path):
            show()
        elif path:  # saved work brings its own frame and selection, so these come after it
            self._opener.open(path, remember=False, then=lambda: workspace.pending.when_empty(show))

    def update(self, text: str, change: Callable[[Visit], Visit]) -> None:
        """Make one undoable edit that may change the details and the studies of several images."""
        workspace = self._workspace

        def apply(study: Study, _: int) -> Study:
            if (before := workspace.visit) is None:
                return study
            after = change(before)
            olds = {scan: old for old, scan in before.pairs}
            changed = {scan: new for new, scan in after.pairs if new is not olds.get(scan)}
            study = changed.pop(workspace.scan, study)
            others = [(scan, olds.get(scan, Study()), new) for scan, new in changed.items()]
            if others or after.details != before.details:
                details = before.details, after.details
                edit.effect = partial(self._change_others, text, others, details)
            return study

        edit = PendingEdit(text, apply, workspace.frame)
        workspace.pending.add(edit)

    def edit(self, scan: Scan, text: str, change: Callable[[Study], Study]) -> None:
        """Change the study of any of its scans."""

        def changed(visit: Visit) -> Visit:
            same = (pair for pair in visit.pairs if pair[1].path == scan.path)
            study, its_scan = next(same, (Study(), scan))
            return visit.with_study(its_scan, change(study))

        self.update(text, changed)

    def set_exam(self, key: str) -> None:
        """Choose the exam of the open image, and of the visit's others that have none."""

        def change(visit: Visit) -> Visit:
            for study, scan in visit.pairs:
                if scan is self._workspace.scan or (study.annotations and not study.exam):
                    visit = visit.with_exam(scan, key)
            return visit

        self.update("Choose the exam", change)

    def set_details(self, **typed: Any) -> None:
        """Set some fields of the visit's `VisitDetails`. This is saved at once, and is no edit."""
        workspace, scan = self._workspace, self._workspace.scan
        saved = workspace.saved_visit
        if scan is None or (details := replace(saved.details, **typed)) == saved.details:
            return

        def write() -> None:
            with visit_records.changing(scan) as record:
                record.details = replace(record.details, **typed)

        workspace.set_saved_visit(replace(saved, details=details))
        if scan.source:
            self._write(write, reread=details.patient != saved.details.patient)

    def share_scale(self) -> None:
        """Give the open picture's scale, once any edit under way has set it, to `scale_takers`."""

        def share() -> None:
            change = partial(with_shared_scale, calibration=self._workspace.study.calibration)
            for path in self.scale_takers:
                self._write(partial(_change_file, path, "Share the scale", change))
            self.refresh()

        self._workspace.pending.when_empty(share)

    def put_together(self, paths: Sequence[Path], without: Sequence[Path] = ()) -> None:
        """Add pictures to the open picture's visit, and take some others out of it."""
        if not ((scan := self._workspace.scan) and scan.source):
            return

        def write() -> None:
            visit_records.check_count(len(paths))
            visit_records.put_together([scan, *_pictures(paths)])
            for other in _pictures(without):
                visit_records.take_out(other)

        self.autosave.write(write, self._workspace.fail)
        self.refresh()

    def forget_missing(self) -> None:
        """Stop looking for the files that cannot be found. Their own work stays saved."""
        scan, missing = self._workspace.scan, self._workspace.saved_visit.missing

        def write() -> None:
            assert scan is not None
            with visit_records.changing(scan) as record:
                record.files = {key: it for key, it in record.files.items() if key not in missing}

        self._write(write, reread=True)

    def _follow_scan(self) -> None:
        self._waiting, self._alike = [], []
        if self._up_to_date and self._workspace.saved_visit.complete:
            self._find_alike()
        else:
            self._around, self._other_visits = (), []
            self.refresh()

    def _follow_other(self, scan: Scan) -> None:
        if scan.path in self._workspace.saved_visit.files:
            self.refresh()

    def _read(
        self, scan: Scan, nearby: Sequence[Path]
    ) -> Generator[None, None, tuple[SavedVisit, Sequence[Path], list[Images]]]:
        self.autosave.wait()
        try:
            visit_records.record_of(scan)
        except DamagedStudy:
            notice = (
                f"This visit's details are damaged. They are now {visit_records.set_aside(scan)}"
            )
            self._workspace.jobs.post(partial(self._workspace.fail, notice))
        nearby = visits.around(scan, nearby)
        saved, unrecorded = yield from visits.gather(scan, nearby)
        if unrecorded:  # if this fails, they are only looked for again next time
            with suppress(CamguiError), visit_records.changing(scan) as record:
                record.files |= unrecorded
        patient = scan.details if scan.details.key else saved.details.patient
        return saved, nearby, visits.other_visits(saved.id, patient, nearby)

    def _take(self, found: tuple[SavedVisit, Sequence[Path], list[Images]]) -> None:
        saved, self._around, self._other_visits = found
        known = self._workspace.saved_visit
        self._up_to_date = True
        self._workspace.set_saved_visit(replace(saved, id=known.id, exam=known.exam or saved.exam))
        self._find_alike()
        self._answer()

    def _fail_to_read(self, error: CamguiError) -> None:
        self._workspace.say(
            f"This image is measured without the rest of its visit. {cause_of(error)}"
        )
        self._answer()

    def _answer(self) -> None:
        waiting, self._waiting = self._waiting, []
        for call in waiting:
            call()

    def _find_alike(self) -> None:
        scan, jobs = self._workspace.scan, self._workspace.jobs
        self._alike = []
        if scan and not scan.scale.trusted and len(paths := self.paths) > 1:
            others = (path for path in paths if path != scan.path)
            steps = ([path] if may_share_scale(scan, path) else [] for path in others)
            jobs.latest("alike", lambda: steps, progress=self._alike.extend, scope="scan")

    def _record_scan(self) -> None:
        """Note where a DICOM file with work is, as its study may span several folders."""
        scan = self._workspace.scan
        if scan and scan.source and scan.visit_key and scan is not self._recorded:
            self._recorded = scan
            self.autosave.write(partial(_record, scan), failed=lambda _: None)

    def _change_others(
        self,
        text: str,
        studies: Sequence[tuple[Scan, Study, Study]],
        details: tuple[VisitDetails, VisitDetails],
        forwards: bool,
    ) -> None:
        """Do or undo what an edit changes beyond the open study."""
        workspace, order = self._workspace, 1 if forwards else -1
        for scan, *states in studies:
            old, new = states[::order]
            workspace.saved_visit = workspace.saved_visit.with_study(scan, new)
            self._write(
                partial(replace_saved, scan, text if forwards else f"Undo {text}", old, new)
            )
        before, after = (vars(each) for each in details[::order])
        self.set_details(**{name: value for name, value in after.items() if value != before[name]})

    def _write(self, work: Callable[[], object], reread: bool = False) -> None:
        def failed(error: CamguiError) -> None:
            self._workspace.fail(
                f"Part of the visit is not saved. {self._workspace.wording(error)}"
            )
            self.refresh()

        self.autosave.write(work, failed)
        if reread or not self._up_to_date:  # a reading under way would miss this
            self.refresh()


def _record(scan: Scan) -> None:
    with visit_records.changing(scan):
        pass


def _pictures(paths: Sequence[Path]) -> Iterator[Scan]:
    """Those that can be read and belong to no DICOM study."""
    for path in paths:
        with suppress(CamguiError):
            if not (scan := read_scan(path)).visit_key:
                yield scan


def _change_file(path: Path, text: str, change: Callable[[Study], Study]) -> None:
    change_saved(read_scan(path), text, change)
