import pytest

from camgui.workspace.workspace import Workspace


@pytest.fixture
def workspace():
    workspace = Workspace()
    yield workspace
    workspace.close()
