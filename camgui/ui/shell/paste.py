"""Opening the picture on the clipboard."""

from datetime import datetime
from itertools import count
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage

from camgui.io.store.places import pasted_folder, write_private
from camgui.io.writing import write_file
from camgui.ui.export.drawing import png_of
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace


class Paste:
    """The picture becomes a file in the data folder, so its work is saved like any other's."""

    def __init__(self, workspace: Workspace, services: Services, exporter: Exporter) -> None:
        self._workspace, self._opener = workspace, services.opener
        tip = "Open the screenshot, or the copied file, that is on the clipboard"
        action(services.menus.edit, "Paste a picture", tip, self._paste, "Ctrl+V")
        save = action(
            services.menus.file,
            "Save the pasted picture as…",
            "Write it to a folder of your own. Its work goes with it",
            lambda: exporter.export("Save the picture", "", ["PNG (*.png)"], _copy),
        )
        save.setVisible(False)
        workspace.scan_changed.connect(lambda: save.setVisible(self._is_pasted()))

    def _is_pasted(self) -> bool:
        scan = self._workspace.scan
        return bool(scan and scan.path and scan.path.parent == pasted_folder())

    def _paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        content = clipboard.mimeData()
        urls = content.urls() if content else []
        if files := [url.toLocalFile() for url in urls if url.isLocalFile()]:
            self._opener.open(Path(files[0]))
        elif (image := clipboard.image()).isNull():
            self._workspace.say("There is no picture on the clipboard.")
        else:
            self._workspace.jobs.write(lambda: _kept(image), self._opener.open)


def _kept(image: QImage) -> Path:
    stem = f"Pasted {datetime.now():%Y-%m-%d %H.%M.%S}"
    names = (pasted_folder() / f"{stem}{f' ({n})' * (n > 1)}.png" for n in count(1))
    path = next(name for name in names if not name.exists())
    write_private(path, png_of(image))
    return path


def _copy(shown: Shown, path: Path, overwrite: bool) -> None:
    assert shown.scan.source is not None
    write_file(path, shown.scan.source.open().read(), overwrite)
