"""The folder list's model. A file is looked at only once its row is near the screen."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import HoldsNoImage
from camgui.io.store.keeping import is_outlined
from camgui.ui import theme
from camgui.workspace.picture import Picture

THUMBNAIL = QSize(72, 54)
_DENSITY = 2  # sharp on a 200% screen
_ROOT = QModelIndex()
Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Glance:
    path: Path
    image: QImage | None = None  # None if the file cannot be read
    frames: int = 1
    outlined: bool = False
    holds_no_image: bool = False


def glance_at(path: Path) -> Glance:
    """For a worker thread."""
    try:
        scan = read_scan(path)
        outlined = is_outlined(scan.fingerprint)
        return Glance(path, _thumbnail(scan.picture(0), scan.pixel_aspect), len(scan), outlined)
    except CamguiError as error:
        return Glance(path, holds_no_image=isinstance(error, HoldsNoImage))


class FolderModel(QAbstractListModel):
    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.folder = Path()
        self.paths: list[Path] = []
        self.glances: dict[Path, Glance] = {}
        self._edited: dict[Path, bool] = {}  # newer than any glance
        self._rows: dict[Path, int] = {}
        self._hides_names = False
        self._blank = QPixmap(THUMBNAIL)
        self._blank.fill(QColor(theme.SURROUND))

    def set_files(self, folder: Path, paths: list[Path]) -> None:
        self.beginResetModel()
        self.folder, self.paths, self.glances, self._edited = folder, paths, {}, {}
        self._number_rows()
        self.endResetModel()

    def row_of(self, path: Path | None) -> int | None:
        return self._rows.get(path) if path else None

    def unreadable(self, path: Path) -> bool:
        return path in self.glances and self.glances[path].image is None

    def take(self, glance: Glance) -> None:
        if (row := self.row_of(glance.path)) is None:
            return
        if glance.holds_no_image:
            self.beginRemoveRows(_ROOT, row, row)
            del self.paths[row]
            self._number_rows()
            self.endRemoveRows()
        else:
            outlined = self._edited.get(glance.path, glance.outlined)
            self.glances[glance.path] = replace(glance, outlined=outlined)
            self.dataChanged.emit(self.index(row), self.index(row))

    def set_outlined(self, path: Path, outlined: bool) -> None:
        self._edited[path] = outlined
        if path in self.glances:
            self.take(self.glances[path])

    def hide_names(self, hidden: bool) -> None:
        self._hides_names = hidden
        if self.paths:
            self.dataChanged.emit(self.index(0), self.index(len(self.paths) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.paths)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        path = self.paths[index.row()]
        glance = self.glances.get(path)
        if role == _DECORATION:
            return glance.image if glance and glance.image else self._blank
        if role == _FOREGROUND and glance and (glance.outlined or not glance.image):
            return QColor(theme.YELLOW if glance.outlined else theme.MUTED)
        if role != _DISPLAY:
            return None
        hidden = self._hides_names
        lines = [f"Image {index.row() + 1}" if hidden else str(path.relative_to(self.folder))]
        if glance:
            lines += [f"{glance.frames} frames"] * (glance.frames > 1)
            lines += ["✓ outlined"] * glance.outlined + ["cannot be read"] * (not glance.image)
        return "\n".join(lines)

    def _number_rows(self) -> None:
        self._rows = {path: row for row, path in enumerate(self.paths)}


_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_DECORATION = Qt.ItemDataRole.DecorationRole.value
_FOREGROUND = Qt.ItemDataRole.ForegroundRole.value


def _thumbnail(pixels: np.ndarray, aspect: float) -> QImage:
    size = THUMBNAIL * _DENSITY
    step = max(1, max(pixels.shape[:2]) // (2 * size.width()))
    small = Picture.of(pixels[::step, ::step]).levels[0]
    small = np.ascontiguousarray(small if small.dtype == np.uint8 else small >> 8, np.uint8)
    height, width = small.shape[:2]
    layout = QImage.Format.Format_Grayscale8 if small.ndim == 2 else QImage.Format.Format_RGB888
    keep = Qt.AspectRatioMode.KeepAspectRatio
    fitted = QSize(width, max(1, round(height * aspect))).scaled(size, keep).expandedTo(QSize(1, 1))
    scaled = QImage(small.data, width, height, small[0].nbytes, layout).scaled(
        fitted, mode=Qt.TransformationMode.SmoothTransformation
    )
    thumbnail = QImage(size, QImage.Format.Format_RGB888)
    thumbnail.fill(QColor(theme.SURROUND))
    with QPainter(thumbnail) as painter:
        margin = (size - fitted) / 2
        painter.drawImage(margin.width(), margin.height(), scaled)
    thumbnail.setDevicePixelRatio(_DENSITY)
    return thumbnail
