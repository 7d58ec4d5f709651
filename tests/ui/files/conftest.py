import pytest
from PIL import Image

from tests.io.made import dark_disc, dicom, region


@pytest.fixture
def files(window):
    return window.files


@pytest.fixture
def folder(tmp_path):
    """Two stills of one series at different zooms, a picture, and a loop; and some clutter."""
    folder = tmp_path / "Müller 李"
    folder.mkdir()
    dicom(folder / "IM1", dark_disc(30), [region(0, 10, 99, 59, cm=0.01)])
    dicom(folder / "IM2", dark_disc(70), [region(0, 10, 99, 59, cm=0.02)])
    Image.fromarray(dark_disc(50)).save(folder / "IM3 &amp;.png")
    (folder / "IM2b.png").write_bytes(b"broken")
    dicom(folder / "IM2c", Rows=None, PixelData=None, SOPClassUID="1.2.840.10008.5.1.4.1.1.88.33")
    (folder / "notes.txt").write_text("no image")
    return folder
