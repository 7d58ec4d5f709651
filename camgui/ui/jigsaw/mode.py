"""Jigsaw mode."""

from camgui.ui.mode import Mode


class JigsawMode(Mode):
    title = "Jigsaw"
    tip = "Watch the image being cut into pieces, and inspect them"
    shows_jigsaw = True
