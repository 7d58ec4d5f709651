import runpy
from pathlib import Path

import numpy as np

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
