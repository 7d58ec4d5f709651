"""What the window remembers between runs: its layout and the recent files."""

from PySide6.QtCore import QSettings

from camgui.folders import data_folder


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
