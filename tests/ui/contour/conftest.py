import pytest

from tests.workspace.contour.scenes import two_discs


def listed(mode):
    table = mode.items.table
    rows = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [(row.text(0), row.text(1)) for row in rows]


def numbers(mode):
    return {number.label: number.text for number in mode.exam.card.answer.numbers}


@pytest.fixture
def mode(user):
    user.open(two_discs(), "Contour")
    return user.window.modes.all["Contour"]
