import pytest

from camgui import read_scan
from tests.io.made import loop


@pytest.fixture
def scan(tmp_path):
    return read_scan(loop(tmp_path / "Åberg 左.dcm"))


@pytest.fixture
def retagged(tmp_path):
    """The same pixels as `scan`."""
    return read_scan(loop(tmp_path / "anonymised.dcm", PatientID="P-0"))
