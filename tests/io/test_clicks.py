import pytest

from camgui import CamguiError
from camgui.io.clicks import Click, read_clicks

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
    expected = [Click((10.5, 20)), Click((30, 40), include=False)]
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
    assert read_clicks(tmp_path / "c.csv")[0] == {"a.png": [Click((1250.5, 2))]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file;x;y\na.png;1.234;2", "line 2: x is '1.234', which reads two ways"),
        ("file,x,y\n\na.png,1,nan", "line 3: y is 'nan'"),
        ("file,x,y,frame\na.png,1,2,0", "frames count 1, 2, 3"),
        ("file,x,y,kind\na.png,1,2,maybe", "include or exclude"),
    ],
)
def test_a_bad_row_fails_its_own_file(tmp_path, text, cause):
    (tmp_path / "c.csv").write_text(text)
    assert cause in read_clicks(tmp_path / "c.csv")[1]["a.png"]
