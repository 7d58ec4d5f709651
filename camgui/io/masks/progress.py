"""Moved to `camgui.io.progress`."""

from camgui.io.progress import Progress as Progress
from camgui.io.progress import Tally as Tally
