"""What the pointer does on the canvas."""

from PySide6.QtCore import Qt

from camgui.outline.edits import Point


class Tool:
    """Override what you need. Points are image (x, y), with whole numbers at pixel centres."""

    cursor = Qt.CursorShape.CrossCursor

    def hover(self, point: Point | None) -> None:
        """The pointer moved over the image, or (None) left it or began a drag."""

    def click(self, point: Point, button: Qt.MouseButton, modifiers: Qt.KeyboardModifier) -> None:
        """A press and release on the image, with no drag between."""

    def start_drag(self, point: Point, modifiers: Qt.KeyboardModifier) -> bool:
        """The left button, pressed at `point`, has begun to move. False leaves it to pan."""
        return False

    def drag(self, point: Point) -> None:
        """The point may lie outside the image."""

    def end_drag(self, point: Point) -> None:
        """The button was released."""

    def cancel_drag(self) -> None:
        """Escape, or a change of frame, scan or tool, broke off the drag."""
