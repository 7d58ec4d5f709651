"""The portable study format, which docs/saved-work.md describes.

Every release must read every earlier version: tests/io/store/fixtures holds files of each.
"""

import contextlib
import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.counts import ScanNotice
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import walk_scans
from camgui.io.scan import Scan
from camgui.io.source import fingerprint, reading
from camgui.io.store import migration, records
from camgui.io.store.identity import Identity, Match, compare, identity_of
from camgui.io.store.records import VERSION, NewerStudy, Record, require
from camgui.io.writing import FilePath, write_file
from camgui.study.model import Study

FORMAT, SUFFIX = "camgui study", ".camgui"


@dataclass(frozen=True)
class StudyFile:
    """What a `.camgui` file holds: a study, the frame on screen, and what identifies its scan."""

    study: Study
    frame: int
    version: int
    made_on: Identity
    file_size: int | None
    shape: tuple[int, int]
    count: int

    def has_size_of(self, scan: Scan) -> bool:
        return (scan.shape, len(scan)) == (self.shape, self.count)

    def match(self, scan: Scan, folder: Path) -> Match | None:
        """For a file other than the one that it was made on, which may be in `folder`."""
        if not self.has_size_of(scan):
            return None
        return compare(self.made_on, scan, self._same_length(folder))

    def find_scan(self, folder: Path, shown: Scan | None = None) -> tuple[Scan, Match | None]:
        """The file that it was made on, or else one with the same pixels and how that differs.

        Either may be `shown`, or in the folder.
        """
        if shown and shown.fingerprint == self.made_on.fingerprint:
            return shown, None
        for path in self._same_length(folder):
            with contextlib.suppress(CamguiError):
                if fingerprint(path) == self.made_on.fingerprint:
                    return read_scan(path), None
        candidates: list[Scan | Path] = [shown] if shown else []
        for candidate in candidates + next(walk_scans(folder)):
            with contextlib.suppress(CamguiError):
                scan = read_scan(candidate) if isinstance(candidate, Path) else candidate
                if match := self.match(scan, folder):
                    return scan, match
        if shown and self.version == 1 and self.has_size_of(shown):  # it has no hash of the pixels
            return shown, Match(None, confirmed=False)
        raise CamguiError(
            "this study was made on a scan that is neither open nor in the study's folder. "
            "Open that scan first."
        )

    def placed_on(self, scan: Scan, match: Match | None = None) -> "StudyFile":
        """The study for its own scan, or with a `match` for another that has the same pixels."""
        study, frame = self.study, self.frame
        if scan.channels > 1 and self.count == len(scan) * scan.channels:
            study = migration.with_channels_joined(study, scan.channels)
            frame //= scan.channels
        if study.frames() and (scan.shape != self.shape or study.frames()[-1] >= len(scan)):
            raise Misplaced("it was made on a picture that an earlier camgui misread")
        if self.version < VERSION:
            study = migration.from_version_2(study, scan)
        study = match.transferred(study) if match else study
        return replace(self, study=study, frame=min(frame, len(scan) - 1))

    def _same_length(self, folder: Path) -> Iterator[Path]:
        with contextlib.suppress(OSError):
            yield from (
                p for p in folder.iterdir() if p.is_file() and p.stat().st_size == self.file_size
            )


class Misplaced(CamguiError):
    """The work lies on frames, or on a picture of a size, that its file does not really have."""


def save_study(
    path: FilePath, study: Study, scan: Scan, frame: int = 0, overwrite: bool = False
) -> None:
    """Write a portable study. It holds no pixels, no patient tags and no file name.

    Parameters
    ----------
    path : str or Path
        By custom it ends in `.camgui`.
    study, scan
        The work, and the scan that it was done on.
    frame : int
        The frame that the window shows when it opens the study.
    overwrite : bool
        Whether to replace a file that exists.

    Examples
    --------
    >>> import pathlib, tempfile, numpy as np, camgui
    >>> scan = camgui.Scan.from_arrays([np.zeros((40, 60))])
    >>> study = camgui.Study().with_caliper(1, 0, (5, 5), (35, 25))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_study(path := pathlib.Path(folder, "work.camgui"), study, scan)
    ...     path.exists()
    True
    """
    write_file(path, encode(study, scan, frame), overwrite, scan.path)


def load_study(path: FilePath, scan: Scan) -> Study:
    """Read a portable study of any version.

    Parameters
    ----------
    path : str or Path
    scan : Scan
        The scan that it was made on, or one with the same pixels and other tags. The scale is
        then left behind, and a warning says what differs.

    Returns
    -------
    Study

    Examples
    --------
    >>> import pathlib, tempfile, numpy as np, camgui
    >>> scan = camgui.Scan.from_arrays([np.zeros((40, 60))])
    >>> study = camgui.Study().with_caliper(1, 0, (5, 5), (35, 25))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_study(path := pathlib.Path(folder, "work.camgui"), study, scan)
    ...     load_study(path, scan)
    <Study: 1 caliper>
    """
    path, match = Path(path), None
    saved = read_study_file(path)
    if scan.fingerprint != saved.made_on.fingerprint:
        if not (match := saved.match(scan, path.parent)):
            with reading(path.name):
                raise CamguiError("this study was made on another scan")
        notice = f"this study was made on another file, so it comes without its scale. {match}"
        warnings.warn(f"{path.name}: {notice}", ScanNotice, stacklevel=2)
    with reading(path.name):
        return saved.placed_on(scan, match).study


def read_study_file(path: Path) -> StudyFile:
    with reading(path.name):
        return decode(path.read_bytes())


def same_work(first: Study, second: Study) -> bool:
    return json.loads(_text(_work(first))) == json.loads(_text(_work(second)))


def encode(study: Study, scan: Scan, frame: int) -> bytes:
    identity = identity_of(scan)
    record = {
        "format": FORMAT,
        "version": VERSION,
        "scan": {
            "sha256": identity.fingerprint,
            "pixels": identity.sample,
            "all_pixels": identity.pixels,
            "tags": identity.tags,
            "bytes": scan.source.size if scan.source else None,
            "rows": scan.shape[0],
            "columns": scan.shape[1],
            "frames": len(scan),
        },
        "frame": frame,
    }
    return _text(record | _work(study)).encode() + b"\n"


def decode(content: bytes) -> StudyFile:
    with records.checking():
        record = json.loads(content)
        require(record["format"] == FORMAT)
        if record["version"] > VERSION:
            raise NewerStudy
        return _read(migration.from_version_1(record) if record["version"] == 1 else record)


def _text(record: Record) -> str:
    # Piece by piece: one `json.dumps` of a long loop would hold the GIL and stall the window.
    return "".join(json.JSONEncoder(default=records.plain).iterencode(record))


def _work(study: Study) -> Record:
    return records.settings_record(study) | {
        "structures": [
            records.structure_record(item)
            | {
                "outlines": [
                    {"frame": frame} | records.outline_record(outline)
                    for frame, outline in item.outlines.items()
                ]
            }
            for item in study.structures
        ],
        "calipers": [records.caliper_record(item) for item in study.calipers],
    }


def _read(record: Record) -> StudyFile:
    scan = record["scan"]
    shape, count = (int(scan["rows"]), int(scan["columns"])), int(scan["frames"])
    structures = [
        records.read_structure(
            item,
            {records.read_frame(o["frame"]): records.read_outline(o, shape) for o in outlines},
        )
        for item in record["structures"]
        for outlines in [item["outlines"]]
    ]
    calipers = [records.read_caliper(item) for item in record["calipers"]]
    study = records.read_study(record, structures, calipers)
    frame = records.read_frame(record["frame"])
    require(max([frame, *study.frames(), *study.empty_frames]) < count)
    require(str.isalnum(scan["sha256"]))  # it names files in the store
    sample, pixels = (str(scan.get(key, "")) for key in ("pixels", "all_pixels"))
    made_on = Identity(scan["sha256"], sample, pixels, dict(scan.get("tags", {})))
    return StudyFile(study, frame, record["version"], made_on, scan["bytes"], shape, count)
