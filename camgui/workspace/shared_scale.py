"""Giving the scale that the user has set on one picture to others that were taken like it."""

import functools
from dataclasses import replace
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.catalogue import Stamp, stamp_of
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.study.calibration import Calibration
from camgui.study.model import Study

_SHARED = "another picture of the same size, at the user's request"


def may_share_scale(scan: Scan, other: Path) -> bool:
    """Whether another file has no good scale, and says the same as a scan about its pixels."""
    try:
        return _look_of_file(other, stamp_of(other)) == _look(scan) and not (
            scan.scale.trusted or scan.scale.varies
        )
    except CamguiError:
        return False


def may_take_scale(study: Study) -> bool:
    """A shared scale replaces only another that was shared, never the user's own."""
    return not study.calibration or study.calibration.source.startswith(_SHARED)


def with_shared_scale(study: Study, calibration: Calibration | None) -> Study:
    """The user's word that one file's scale is right is not shared: only a size in millimetres."""
    if not (calibration and calibration.mm_per_pixel and may_take_scale(study)):
        return study
    if not calibration.source.startswith(_SHARED):
        calibration = replace(calibration, source=f"{_SHARED} ({calibration.source})")
    return study.calibrated(calibration)


def _look(scan: Scan) -> object:
    scale = scan.scale
    return scan.shape, scale.regions, scale.aspect, scale.trusted, scale.varies


@functools.lru_cache(1000)
def _look_of_file(path: Path, _: Stamp | None) -> object:
    return _look(read_scan(path))
