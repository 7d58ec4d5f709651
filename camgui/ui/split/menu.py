"""The Side by side menu, and its button on the toolbar."""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from camgui.engine.jigsaw import MODELS
from camgui.ui.services import Services
from camgui.ui.split.rival import METHODS, Rival
from camgui.ui.widgets import action


def add_side_by_side(services: Services, rival: Rival, toolbar: QToolBar) -> QMenu:
    """The button asks for another image, and its arrow opens the whole menu."""
    split, stage = services.split, services.stage
    menu = services.menus.view.addMenu("Side by side")
    tip = "Put another view, or an earlier visit, beside this image"
    image = action(menu, "Another image…", tip, split.choose, "Ctrl+D", icon="split")
    image.setIconText("Side by side")
    other = action(menu, "Use the other side", "Work on the other image", split.switch, "`")
    split.changed.connect(lambda: other.setVisible(split.other is not None))
    other.setVisible(False)
    menu.addSeparator()
    for name, title in METHODS.items():
        tip = "Show what this method makes of the same gestures"
        action(menu, f"Outlines by {title}", tip, partial(rival.show, name))
    models = menu.addMenu("Pieces by another model")
    for name, title in MODELS.items():
        action(models, f"Beside {title}", "Show this model's pieces", partial(rival.show, name))
    menu.addSeparator()
    action(menu, "One image", "Close the split view", stage.split_closed.emit, "Ctrl+Shift+D")
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.MenuButtonPopup)
    button.setDefaultAction(image)
    button.setMenu(menu)
    button.setToolButtonStyle(toolbar.toolButtonStyle())
    button.setProperty("role", "menu")
    toolbar.addWidget(button).setText("Side by side")
    return menu
