"""The old name of `Autosave`."""

from camgui.workspace.autosave import Autosave

Keeper = Autosave
