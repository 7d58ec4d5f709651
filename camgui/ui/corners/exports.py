"""What the Export menu offers in Corners mode. Each export follows the settings on screen."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from camgui.corners.result import Corners
from camgui.corners.tracking import track_table
from camgui.io.export.svg import write_svg
from camgui.io.export.tables import write_csv
from camgui.io.stamp import STAMP
from camgui.io.writing import write_file
from camgui.samples.catalogue import SceneScan
from camgui.ui import theme
from camgui.ui.corners.comparison import COLOURS, NEW, Scores
from camgui.ui.corners.detection import OURS, CornerRequest, Detection, detect
from camgui.ui.corners.marks import JUNCTION
from camgui.ui.corners.matches import Matches, paint_matches
from camgui.ui.corners.painting import paint_dots, paint_lines, paint_picture
from camgui.ui.mode import Export, Write
from camgui.workspace.frames import Frames

_SIDE, _GAP, _CAPTION, _FOOTER = 640, 12, 170, 44  # pixels


def corner_exports(
    request: Callable[[], CornerRequest],
    scorer: Callable[[], Callable[[Detection], Scores]],
    matcher: Callable[[], Callable[[], list[Matches]]],
) -> list[Export]:
    """Each argument is called when an export is asked for, to note what is on screen."""

    def table() -> Write:
        asked = request()
        return lambda path, overwrite: write_csv(path, detect(asked).corners.table(), overwrite)

    def tracks() -> Write:
        asked = request()._replace(outlines=())
        return lambda path, overwrite: write_csv(path, track_table(_every_frame(asked)), overwrite)

    def drawing() -> Write:
        asked = request().of_picture()

        def write(path: Path, overwrite: bool) -> None:
            found = detect(asked)
            write_svg(path, found.jigsaw, found.corners, overwrite)

        return write

    def comparison() -> Write:
        asked, score = request().of_picture(), scorer()

        def write(path: Path, overwrite: bool) -> None:
            found = detect(asked)
            write_file(path, _comparison(found, score(found)), overwrite)

        return write

    def matches() -> Write:
        asked, find = request(), matcher()
        return lambda path, overwrite: write_file(path, _matches(asked, find()), overwrite)

    csv, svg, png = "CSV (*.csv)", "SVG (*.svg)", "PNG (*.png)"
    offered = (
        ("Table of corners", "A CSV row for each corner", "corners#", csv, table),
        (
            "Table of tracks",
            "The corners of every frame, with track numbers",
            "tracks",
            csv,
            tracks,
        ),
        ("Drawing", "The borders, lines, arcs, splines and corners", "corners#", svg, drawing),
        ("Comparison", "Our corners beside Harris's and SUSAN's", "comparison#", png, comparison),
        ("Matches", "Our matches above ORB's", "matches#", png, matches),
    )
    return [
        Export(title, tip, tag, [kind], write, "corners", loops_only=write is tracks)
        for title, tip, tag, kind, write in offered
    ]


def _every_frame(request: CornerRequest) -> Iterator[tuple[int, Corners]]:
    frames = Frames(request.scan)
    frames.capacity = 1  # each is needed once
    for index in range(len(request.scan)):
        yield index, detect(request._replace(frame=frames.get(index))).corners


def _comparison(found: Detection, scores: Scores) -> bytes:
    picture = found.frame.picture
    rows, columns = picture.shape
    height = round(_SIDE * min(rows * picture.aspect / columns, 1))

    def paint(painter: QPainter) -> list[str]:
        for place, (name, score) in enumerate(scores.items()):
            left = _GAP + place * (_SIDE + _GAP)
            placed = paint_picture(painter, QRectF(left, _GAP, _SIDE, height), picture)
            paint_dots(painter, placed(score.xy), COLOURS[name], 5)
            if name == OURS:
                junctions = found.corners.xy[~found.corners.vertex]
                drawn = (junctions[:, None] == score.xy).all(axis=2).any(axis=1)
                paint_dots(painter, placed(junctions[drawn]), JUNCTION, 5)
            paint_dots(painter, placed(score.new), NEW, 3)
            lines = [(score.title, COLOURS[name], 26), (score.headline, theme.TEXT, 22)]
            lines += [(text, theme.TEXT, 16) for text in score.details]
            lines += [(score.settings, theme.MUTED, 14)] * bool(score.settings)
            lines += [(score.warning, theme.YELLOW, 16)]
            paint_lines(painter, QRectF(left, _GAP + height, _SIDE, _CAPTION), lines)
        return [f"{it.title}: {it.settings}" for it in scores.values() if it.settings]

    size = _GAP + len(scores) * (_SIDE + _GAP), _GAP + height + _CAPTION
    return _png(size, found.request, paint)


def _matches(request: CornerRequest, rows: list[Matches]) -> bytes:
    size = 2 * _SIDE + 250, 2 * _SIDE * 3 // 4

    def paint(painter: QPainter) -> list[str]:
        paint_matches(painter, QRectF(0, 0, *size), rows)
        return []

    return _png(size, request, paint)


def _png(
    size: tuple[int, int], request: CornerRequest, paint: Callable[[QPainter], list[str]]
) -> bytes:
    """A picture with its settings under it. `paint` returns any more, for the file's metadata."""
    scan, settings = request.scan, str(request)
    if isinstance(scan, SceneScan):
        settings = f"Polygon scene {scan.seed + 1} at SNR {scan.snr:g}, {settings}"
    image = QImage(size[0], size[1] + _FOOTER, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.PANEL))
    with QPainter(image) as painter:
        more = paint(painter)
        paint_lines(painter, QRectF(0, size[1], size[0], _FOOTER), [(settings, theme.TEXT, 18)])
    image.setText("Software", STAMP)
    image.setText("Description", "; ".join([settings, *more]))
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
