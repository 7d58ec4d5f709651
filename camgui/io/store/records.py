"""The parts of a study as JSON values, for the store and portable files alike."""

import base64
import contextlib
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.edits import EDITS, Landmarks
from camgui.outline.model import MAKERS, Outline, Point
from camgui.study.calibration import Calibration
from camgui.study.model import SIDES, Annotation, LabelClass, Line, Study

VERSION = 3  # of journals and portable studies alike
Record = dict[str, Any]
_FURTHEST = 1e7  # pixels: no sound coordinate comes near
_EDIT_NAMES = {kind: name for name, kind in EDITS.items()}


class DamagedStudy(CamguiError):
    """The bytes are no study at all, as opposed to a sound one that cannot be used here."""


class NewerStudy(CamguiError):
    def __init__(self, _: str = "") -> None:
        super().__init__(_ or "it was saved by a newer camgui; update camgui to open it")


@contextlib.contextmanager
def checking() -> Iterator[None]:
    """Turn whatever nonsense causes, while records are read, into `DamagedStudy`."""
    try:
        yield
    except NewerStudy:
        raise
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RecursionError,
        zlib.error,
    ) as error:
        raise DamagedStudy("this is not a camgui study, or it is damaged") from error


def require(condition: object) -> None:
    if not condition:
        raise ValueError("a value is out of range")


def settings_record(study: Study) -> Record:
    """All of a study but its structures and calipers."""
    return {
        "calibration": study.calibration and asdict(study.calibration),
        "exam": study.exam,
        "choices": dict(study.choices),
        "empty_frames": sorted(study.empty_frames),
    }


def structure_record(item: Annotation) -> Record:
    """All of a structure but its outlines."""
    return _item_record(item) | {"class": item.label and asdict(item.label)}


def caliper_record(item: Annotation) -> Record:
    return _item_record(item) | {"frame": item.frame, "start": item.start, "end": item.end}


def outline_record(outline: Outline) -> Record:
    return {
        "method": outline.method,
        "carried": outline.carried,
        "reviewed": outline.reviewed,
        "doubtful": outline.doubtful,
        "landmarks": outline.landmarks and vars(outline.landmarks),
        "edits": [{"edit": _EDIT_NAMES[type(edit)], **vars(edit)} for edit in outline.edits],
        "contour": _pack(outline.contour),
        "others": [_pack(curve) for curve in outline.others],
    }


def read_study(settings: Record, structures: list[Annotation], calipers: list[Annotation]) -> Study:
    ids = [item.id for item in structures] + [item.id for item in calipers]
    require(len(set(ids)) == len(ids))
    return Study(
        tuple(structures),
        tuple(calipers),
        _read_calibration(settings["calibration"]) if settings["calibration"] else None,
        _text(settings["exam"]),
        dict(settings["choices"]),
        frozenset(map(read_frame, settings["empty_frames"])),
    )


def read_structure(record: Record, outlines: Mapping[int, Outline]) -> Annotation:
    label = None
    if saved := record["class"]:
        label = LabelClass(int(saved["value"]), _text(saved["name"]))
    return _read_annotation(record, outlines=outlines, label=label)


def read_caliper(record: Record) -> Annotation:
    start, end = _read_pair(record["start"]), _read_pair(record["end"])
    frame = read_frame(record["frame"])
    return _read_annotation(record, line=Line(frame, start, end))


def read_outline(record: Record, shape: tuple[int, int]) -> Outline:
    require(record["method"] in MAKERS)
    edits = (dict(edit) for edit in record["edits"])
    return Outline(
        unpack(record["contour"], least=3),
        shape,
        record["method"],
        tuple(EDITS[edit.pop("edit")](**edit) for edit in edits),
        tuple(unpack(curve, least=3) for curve in record["others"]),
        bool(record["carried"]),
        bool(record["reviewed"]),
        bool(record["doubtful"]),
        Landmarks(**record["landmarks"]) if record["landmarks"] else None,
    )


def read_frame(value: object) -> int:
    require(isinstance(value, int) and value >= 0)
    return int(value)  # type: ignore[call-overload]


def unpack(text: str, least: int) -> np.ndarray:
    points = np.frombuffer(base64.b64decode(text, validate=True), "<f8").reshape(-1, 2)
    require(len(points) >= least and np.abs(points).max() < _FURTHEST)
    return points.astype(float)


def plain(number: Any) -> Any:
    """For JSON's `default`: numpy's numbers as Python's."""
    return number.tolist()


def _pack(points: np.ndarray) -> str:
    return base64.b64encode(np.asarray(points, "<f8").tobytes()).decode()


def _item_record(item: Annotation) -> Record:
    return {name: getattr(item, name) for name in ("id", "name", "colour", "role", "side", "site")}


def _read_annotation(record: Record, **shape: Any) -> Annotation:
    require(re.fullmatch("#[0-9a-fA-F]{6}", record["colour"]))
    require(record.get("side", "") in ("", *SIDES))
    shape |= {name: _text(record.get(name, "")) for name in ("role", "side", "site")}
    return Annotation(int(record["id"]), _text(record["name"]), record["colour"], **shape)


def _read_calibration(record: Record) -> Calibration:
    pane = None
    if record.get("pane"):
        left, top, right, bottom = map(int, record["pane"])
        pane = left, top, right, bottom
    size = _read_pair(record["mm_per_pixel"]) if record["mm_per_pixel"] else None
    return Calibration(size, _text(record["source"]), pane)


def _read_pair(pair: list[float]) -> Point:
    x, y = pair
    require(abs(x) < 1e9 and abs(y) < 1e9)
    return float(x), float(y)


def _text(value: object) -> str:
    require(isinstance(value, str))
    return str(value)
