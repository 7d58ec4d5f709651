import os
from pathlib import Path

import pytest
from hypothesis import settings

DATA = Path(os.environ.get("CAMGUI_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))

settings.register_profile("quick", deadline=None, derandomize=True, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def user_data(tmp_path_factory, monkeypatch):
    """Keep every test out of the real user's saved work."""
    folder = tmp_path_factory.mktemp("user-data")
    monkeypatch.setenv("CAMGUI_DATA", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the public data folder: set CAMGUI_TEST_DATA")
    return DATA
