"""The portable study format, which docs/saved-work.md describes.

Every release must read every earlier version: tests/io/store/fixtures holds files of each.
"""

import contextlib
import json
from dataclasses import dataclass, replace
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import walk_scans
from camgui.io.scan import Scan
from camgui.io.source import fingerprint, reading
from camgui.io.store import records, version_1
from camgui.io.store.places import files_with_pixels
from camgui.io.store.records import NewerStudy, Record, require
from camgui.io.writing import Target, write_file
from camgui.study.model import Study

FORMAT, VERSION, SUFFIX = "camgui study", 2, ".camgui"


@dataclass(frozen=True)
class SavedStudy:
    """A study, the frame that was on screen, and what identifies its scan."""

    study: Study
    frame: int
    fingerprint: str
    file_size: int | None
    pixel_key: str  # empty in version 1
    shape: tuple[int, int]
    count: int

    def fits(self, scan: Scan) -> bool:
        """Whether it was made on this file, or on one with the same pixels."""
        if scan.fingerprint == self.fingerprint:
            return True
        if (scan.shape, len(scan)) != (self.shape, self.count):
            return False
        key = scan.pixel_key
        return key == self.pixel_key or self.fingerprint in files_with_pixels(key)

    def might_fit(self, scan: Scan) -> bool:
        """Version 1 has no hash of the pixels, so after a changed tag only the user can tell."""
        return not self.pixel_key and (scan.shape, len(scan)) == (self.shape, self.count)

    def placed_on(self, scan: Scan) -> "SavedStudy":
        """The study for a scan that it fits, whose file may be read better now than it was."""
        study, frame = self.study, self.frame
        if scan.channels > 1 and self.count == len(scan) * scan.channels:
            study = version_1.with_channels_joined(study, scan.channels)
            frame //= scan.channels
        if study.frames() and (scan.shape != self.shape or study.frames()[-1] >= len(scan)):
            raise Misplaced("it was made on a picture that an earlier camgui misread")
        if scan.fingerprint != self.fingerprint:
            study = for_another_file(study)
        return replace(self, study=study, frame=min(frame, len(scan) - 1))


class Misplaced(CamguiError):
    """The work lies on frames, or on a picture of a size, that its file does not really have."""


def save_study(
    path: Target, study: Study, scan: Scan, frame: int = 0, overwrite: bool = False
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


def load_study(path: Target, scan: Scan) -> Study:
    """Read a portable study of any version.

    Parameters
    ----------
    path : str or Path
    scan : Scan
        The scan that it was made on, or one with the same pixels and other tags.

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
    saved = read_saved(Path(path))
    fits = saved.fits(scan)
    with reading(Path(path).name):
        if not fits:
            raise CamguiError("this study was made on another scan")
        return saved.placed_on(scan).study


def read_saved(path: Path) -> SavedStudy:
    with reading(path.name):
        return decode(path.read_bytes())


def for_another_file(study: Study) -> Study:
    """The user's word that one file's scale is right says nothing of another's tags."""
    trusts_file = study.calibration and not study.calibration.mm_per_pixel
    return study.calibrated(None) if trusts_file else study


def find_scan(saved: SavedStudy, folder: Path) -> Path | None:
    """The file in a folder that a study was made on, or else one with the same pixels."""
    candidates = [path for path in next(walk_scans(folder)) if path.is_file()]
    for path in candidates:
        with contextlib.suppress(CamguiError):
            if path.stat().st_size == saved.file_size and fingerprint(path) == saved.fingerprint:
                return path
    for path in candidates:
        with contextlib.suppress(CamguiError):
            scan = read_scan(path)
            if (scan.shape, len(scan)) == (saved.shape, saved.count) and saved.fits(scan):
                return path
    return None


def same_work(first: Study, second: Study) -> bool:
    return json.loads(_text(_work(first))) == json.loads(_text(_work(second)))


def encode(study: Study, scan: Scan, frame: int) -> bytes:
    record = {
        "format": FORMAT,
        "version": VERSION,
        "scan": {
            "sha256": scan.fingerprint,
            "pixels": scan.pixel_key,
            "bytes": scan.source.size if scan.source else None,
            "rows": scan.shape[0],
            "columns": scan.shape[1],
            "frames": len(scan),
        },
        "frame": frame,
    }
    return _text(record | _work(study)).encode() + b"\n"


def decode(content: bytes) -> SavedStudy:
    with records.checking():
        record = json.loads(content)
        require(record["format"] == FORMAT)
        if record["version"] > VERSION:
            raise NewerStudy
        return _read(version_1.upgraded(record) if record["version"] == 1 else record)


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


def _read(record: Record) -> SavedStudy:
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
    keys = str(scan["sha256"]), scan["bytes"], str(scan["pixels"])
    return SavedStudy(study, frame, *keys, shape, count)
