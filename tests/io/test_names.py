import pytest

from camgui.io.names import safe_name, unique_names, windows_forbids


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ('a<b>:"c"|?*\\d', "a_b___c_____d"),
        ("CON", "CON_"),
        ("nul.tar", "nul_.tar"),
        ("Com1 .x", "Com1_ .x"),
        ("v1.", "v1_"),
        ("end ", "end_"),
    ],
)
def test_what_windows_forbids_is_replaced(name, safe):
    assert (windows_forbids(name), safe_name(name), windows_forbids(safe)) == (True, safe, False)


@pytest.mark.parametrize("name", ["console", "1.2.840.5", "Läsion 左", "com10", "a.b c"])
def test_other_names_stay(name):
    assert safe_name(name) == name


def test_a_long_name_leaves_room_for_its_ending():
    assert len(f"{safe_name('左' * 84)} (12).nii.gz".encode()) <= 255


def test_names_that_would_collide_are_numbered():
    names = ["a", "A", "a (2)", "x?/b", "x*/B"]
    assert unique_names(names) == ["a", "A (3)", "a (2)", "x_/b", "x_/B (2)"]
