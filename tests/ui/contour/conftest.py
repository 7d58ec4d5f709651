import pytest
from PySide6.QtTest import QTest

from camgui.ui.contour.marks import Pen
from tests.ui.user import LEFT
from tests.workspace.contour.scenes import two_discs


def listed(mode):
    model = mode.items.table.model()
    rows = range(model.rowCount())
    return [(model.index(row, 0).data(), model.index(row, 1).data()) for row in rows]


def numbers(mode):
    return {result.label: result.text for result in mode.exam.card.answer.results}


def value(text):
    return float(text.rstrip("%").replace(",", "").split()[0])


def click_row(user, mode, label, nth=0):
    table = mode.items.table
    row = [at for at, (text, _) in enumerate(listed(mode)) if text == label][nth]
    table.scrollTo(index := table.model().index(row, 0))
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
    user.settle()


def painted(user, monkeypatch, method):
    calls, paint = [], getattr(Pen, method)
    with monkeypatch.context() as patch:
        patch.setattr(Pen, method, lambda *it, **how: calls.append(it[1:]) or paint(*it, **how))
        user.window.stage.canvas.grab()
    return calls


@pytest.fixture
def mode(user):
    user.open(two_discs(), "Contour")
    return user.window.modes.all["Contour"]
