import runpy
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def test_the_notices_are_complete_with_no_package_manager(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda _: None)
    text = runpy.run_path(str(ROOT / "packaging" / "notices.py"))["notices"]([np.__file__])
    for wanted in (
        "The Qt Company",
        "Unicode, Inc.",
        "GNU LESSER GENERAL PUBLIC LICENSE\n                       Version 2.1",
        "GNU LESSER GENERAL PUBLIC LICENSE\n                       Version 3",
        "Offer of source",
        "NumPy Developers",
        "BrEaST",
    ):
        assert wanted in text


def test_an_ffmpeg_under_the_gpl_stops_the_build(tmp_path):
    refuse = runpy.run_path(str(ROOT / "packaging" / "notices.py"))["refuse_gpl_ffmpeg"]
    library = tmp_path / "libavutil.59.dylib"
    library.write_bytes(b"libavutil license: LGPL version 2.1 or later")
    refuse([library])
    library.write_bytes(b"libavutil license: GPL version 3 or later")
    with pytest.raises(SystemExit, match="not under the LGPL"):
        refuse([library])
