"""The study format, for kept work and portable files alike. docs/files.md describes it.

Every release must read every earlier version: tests/io/fixtures holds a file of each.
"""

import base64
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.listing import walk_scans
from camgui.io.scan import Scan
from camgui.io.source import fingerprint, reading
from camgui.io.writing import Target, write_file
from camgui.outline.model import Outline, Point, Stroke
from camgui.study.calibration import Calibration
from camgui.study.model import Caliper, Structure, Study

FORMAT, VERSION, SUFFIX = "camgui study", 1, ".camgui"
_FURTHEST = 1e7  # pixels: no sound coordinate comes near


class DamagedStudy(CamguiError):
    """The bytes are no study at all, as opposed to a sound one that cannot be used here."""


@dataclass(frozen=True)
class SavedStudy:
    study: Study
    frame: int
    fingerprint: str
    file_size: int | None


def save_study(
    path: Target, study: Study, scan: Scan, frame: int = 0, overwrite: bool = False
) -> None:
    """Write a portable study. It holds no pixels, no patient tags and no file name."""
    write_file(path, encode(study, scan, frame), overwrite, scan.path)


def load_study(path: Target, scan: Scan) -> Study:
    """Read a portable study, which must have been made on a file with the same bytes."""
    saved = read_saved(Path(path))
    if saved.fingerprint != scan.fingerprint:
        raise CamguiError(f"{Path(path).name}: this study was made on another scan")
    return saved.study


def read_saved(path: Path) -> SavedStudy:
    with reading(path.name):
        return decode(path.read_bytes())


def find_scan(saved: SavedStudy, folder: Path) -> Path | None:
    """The file in a folder that a study was made on, whatever it is called now."""
    candidates = (path for path in next(walk_scans(folder)) if path.is_file())
    same_size = (path for path in candidates if path.stat().st_size == saved.file_size)
    return next((path for path in same_size if fingerprint(path) == saved.fingerprint), None)


def encode(study: Study, scan: Scan, frame: int) -> bytes:
    record = {
        "format": FORMAT,
        "version": VERSION,
        "scan": {
            "sha256": scan.fingerprint,
            "bytes": scan.source.size if scan.source else None,
            "rows": scan.shape[0],
            "columns": scan.shape[1],
            "frames": len(scan),
        },
        "frame": frame,
    }
    return _text(record | _work(study)).encode() + b"\n"


def same_work(first: Study, second: Study) -> bool:
    return json.loads(_text(_work(first))) == json.loads(_text(_work(second)))


def _text(record: dict[str, Any]) -> str:
    # Piece by piece: one `json.dumps` of a long loop would hold the GIL and stall the window.
    return "".join(json.JSONEncoder(default=lambda number: number.tolist()).iterencode(record))


def _work(study: Study) -> dict[str, Any]:
    calibration = study.calibration
    return {
        "calibration": calibration and asdict(calibration),
        "structures": [
            _label(item) | {"outlines": [_outline(*pair) for pair in item.outlines.items()]}
            for item in study.structures
        ],
        "calipers": [
            _label(item) | {"frame": item.frame, "start": item.start, "end": item.end}
            for item in study.calipers
        ],
    }


def decode(content: bytes) -> SavedStudy:
    try:
        record = json.loads(content)
        _require(record["format"] == FORMAT)
        if record["version"] <= VERSION:
            return _read_version_1(record)
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise DamagedStudy("this is not a camgui study, or it is damaged") from error
    raise CamguiError("this study was saved by a newer camgui; update camgui to open it")


def _label(item: Structure | Caliper) -> dict[str, Any]:
    return {"id": item.id, "name": item.name, "colour": item.colour}


def _outline(frame: int, outline: Outline) -> dict[str, Any]:
    return {
        "frame": frame,
        "method": outline.method,
        "origin": outline.origin,
        "include": outline.include,
        "exclude": outline.exclude,
        "strokes": [
            {"add": stroke.add, "radius": stroke.radius, "points": _pack(stroke.points)}
            for stroke in outline.strokes
        ],
        "contour": _pack(outline.contour),
    }


def _pack(points: np.ndarray) -> str:
    # Exact, and quick enough that a long loop is saved whole after every edit.
    return base64.b64encode(np.asarray(points, "<f8").tobytes()).decode()


def _read_version_1(record: dict[str, Any]) -> SavedStudy:
    scan = record["scan"]
    shape = (int(scan["rows"]), int(scan["columns"]))

    def frame(item: dict[str, Any]) -> int:
        _require(isinstance(item["frame"], int) and 0 <= item["frame"] < scan["frames"])
        return item["frame"]

    structures = tuple(
        Structure(*_read_label(item), {frame(o): _read_outline(o, shape) for o in item["outlines"]})
        for item in record["structures"]
    )
    calipers = tuple(
        Caliper(*_read_label(item), frame(item), *_read_points([item["start"], item["end"]]))
        for item in record["calipers"]
    )
    ids = [item.id for item in structures] + [item.id for item in calipers]
    _require(len(set(ids)) == len(ids))
    calibration = None
    if saved := record["calibration"]:
        size = saved["mm_per_pixel"] and _read_points([saved["mm_per_pixel"]])[0]
        pane = None
        if saved.get("pane"):
            left, top, right, bottom = map(int, saved["pane"])
            pane = left, top, right, bottom
        calibration = Calibration(size, str(saved["source"]), pane)
    study = Study(structures, calipers, calibration)
    return SavedStudy(study, frame(record), str(scan["sha256"]), scan["bytes"])


def _read_label(item: dict[str, Any]) -> tuple[int, str, str]:
    _require(isinstance(item["name"], str) and re.fullmatch("#[0-9a-fA-F]{6}", item["colour"]))
    return int(item["id"]), item["name"], item["colour"]


def _read_outline(item: dict[str, Any], shape: tuple[int, int]) -> Outline:
    _require(item["origin"] in ("clicked", "edited", "propagated"))
    _require(item["method"] in ("guided", "roundness", "drawn"))
    _require(all(0 <= stroke["radius"] < _FURTHEST for stroke in item["strokes"]))
    return Outline(
        _unpack(item["contour"], least=3),
        shape,
        item["method"],
        _read_points(item["include"]),
        _read_points(item["exclude"]),
        tuple(
            Stroke(_unpack(stroke["points"], least=1), stroke["radius"], bool(stroke["add"]))
            for stroke in item["strokes"]
        ),
        item["origin"],
    )


def _read_points(points: list[list[float]]) -> tuple[Point, ...]:
    _require(all(abs(value) < 1e9 for point in points for value in point))
    return tuple((float(x), float(y)) for x, y in points)


def _unpack(text: str, least: int) -> np.ndarray:
    points = np.frombuffer(base64.b64decode(text, validate=True), "<f8").reshape(-1, 2)
    _require(len(points) >= least and np.abs(points).max() < _FURTHEST)
    return points.astype(float)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("a value is out of range")
