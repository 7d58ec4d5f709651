import pytest

from camgui import CamguiError
from camgui.io.clicks import Mark, edits_of, read_clicks
from camgui.outline.edits import Click, Drag, Landmarks

PLAIN = "file,x,y,kind\nLäsion 1.png,10.5,20,include\nLäsion 1.png,30,40,exclude\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + PLAIN.replace(",", ";").replace("10.5", "10,5")).encode(),
        ("My clicks,,,\n\n" + PLAIN.replace("file,x", " File Name ,X") + ",,,\n").encode(),
        'y,a,x,image,include\n20,,"10,5",Läsion 1.png,TRUE\n40,,30,Läsion 1.png,0'.encode(),
    ],
)
def test_however_a_spreadsheet_saves_it(tmp_path, content):
    (tmp_path / "c.csv").write_bytes(content)
    expected = [Mark((10.5, 20)), Mark((30, 40), "exclude")]
    assert read_clicks(tmp_path / "c.csv") == ({"Läsion 1.png": expected}, {})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "headings file, x and y"),
        ("a.png,1,2", "headings file, x and y"),
        ("file,x,y", "no clicks"),
        ("file,x,y,x\na,1,2,3", "two columns"),
        ("file,x,y\na.png,1,5,2,5", "line 2 has more cells"),
        ("file,x,y\n,1,2", "line 2 names no file"),
    ],
)
def test_what_is_unclear_is_named(tmp_path, text, cause):
    (tmp_path / "c.csv").write_text(text)
    with pytest.raises(CamguiError, match=cause):
        read_clicks(tmp_path / "c.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["aLäsion.png", "€.png", "Ã x.png"])
def test_names_are_never_guessed_at(tmp_path, name, encoding):
    (tmp_path / "c.csv").write_text(f"file,x,y\n{name},1,2", encoding)
    assert list(read_clicks(tmp_path / "c.csv")[0]) == [name]


@pytest.mark.parametrize("cell", ["1250.5", "1250,5", "1,250.5", "1.250,5", "1\xa0250,5"])
def test_numbers(tmp_path, cell):
    (tmp_path / "c.csv").write_text(f"file;x;y\na.png;{cell};2", "utf-8")
    assert read_clicks(tmp_path / "c.csv")[0] == {"a.png": [Mark((1250.5, 2))]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file;x;y\na.png;1.234;2", "line 2: x is '1.234', which reads two ways"),
        ("file,x,y\n\na.png,1,nan", "line 3: y is 'nan'"),
        ("file,x,y,frame\na.png,1,2,0", "frames count 1, 2, 3"),
        ("file,x,y,kind\na.png,1,2,maybe", "include or exclude"),
        ("file,x,y,x2,y2\na.png,1,2,3,", "line 2: y2 is ''"),
        ("file,x,y,kind\na.png,1,2,across", "line 2: x2 is ''"),
        ("file,x,y,x2,y2,kind\na.png,1,2,3,4,exclude", "make it a drag"),
    ],
)
def test_a_bad_row_fails_its_own_file(tmp_path, text, cause):
    (tmp_path / "c.csv").write_text(text)
    assert cause in read_clicks(tmp_path / "c.csv")[1]["a.png"]


def test_rows_are_ordered_edits_after_the_drag_or_landmarks(tmp_path):
    rows = "a,5,5,,,exclude\na,1,2,3,4,\na,6,6,,,\nb,7,7,,,hinge\nb,8,1,,,apex\nb,9,7,,,hinge\n"
    (tmp_path / "c.csv").write_text("file,x1,y1,x2,y2,kind\n" + rows)
    marks = read_clicks(tmp_path / "c.csv")[0]
    assert edits_of(marks["a"]) == [Drag((1, 2), (3, 4)), Click((5, 5), False), Click((6, 6))]
    assert edits_of(marks["b"]) == [Landmarks((8, 1), (7, 7), (9, 7))]
    with pytest.raises(CamguiError, match="starts only once"):
        edits_of(marks["a"] * 2)
    with pytest.raises(CamguiError, match="two hinges"):
        edits_of(marks["b"][1:])
