import pytest

from tests.ui.user import User, pause
from tests.workspace.contour.scenes import two_discs


def listed(mode):
    table = mode.items.table
    rows = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [(row.text(0), row.text(1)) for row in rows]


def numbers(mode):
    return {number.label: number.text for number in mode.exam.card.answer.numbers}


@pytest.fixture(autouse=True)
def panel_settles(monkeypatch):
    """The panel follows an edit by one turn of the event loop, and may then start a job."""
    settle = User.settle

    def settle_twice(user):
        settle(user)
        pause(1)
        settle(user)

    monkeypatch.setattr(User, "settle", settle_twice)


@pytest.fixture
def mode(user):
    user.open(two_discs(), "Contour")
    return user.window.modes.all["Contour"]
