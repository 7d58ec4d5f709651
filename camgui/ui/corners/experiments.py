"""The window that runs the paper's experiments and shows each figure as it arrives."""

import math
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QHeaderView,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from camgui.errors import CamguiError
from camgui.io.writing import make_folder
from camgui.lab.experiments import (
    COLUMNS,
    FIGURES,
    SCENE_COUNT,
    Experiment,
    SearchStep,
    run_experiments,
)
from camgui.lab.plots import Panel, Plot, load_plotting
from camgui.ui import theme
from camgui.ui.dialogs import show_error
from camgui.ui.widgets import label, note
from camgui.workspace.jobs import Jobs

_JOB = "experiments"


class ExperimentsDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.scene_count = SCENE_COUNT
        self.results: dict[int, Experiment] = {}
        self.setWindowTitle("The paper's experiments")
        self.resize(1040, 600)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self._pages: dict[int, QVBoxLayout] = {}
        for figure, title in FIGURES.items():
            page = QWidget()
            self._pages[figure] = QVBoxLayout(page)
            waiting = label("Still to come…", "note")
            waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._pages[figure].addWidget(waiting, 1)
            self.tabs.addTab(page, f"{figure}: {title}")
        self._pages[11].addWidget(
            note(
                "The paper reports, on one scene with its corners at whole pixels: "
                "CAM 88% and 0.47 px, Harris 64% and 1.2 px, SUSAN 73.1% and 0.48 px."
            )
        )
        self.progress = QProgressBar()
        self.status = label(role="note")
        self.save = QPushButton("Save tables and plots…", autoDefault=False)
        self.save.setEnabled(False)
        self.save.setToolTip("Write a CSV file and a picture of each figure into a new folder")
        self.save.clicked.connect(self._ask_for_folder)
        self.dismiss = QPushButton("Stop", autoDefault=False)
        self.dismiss.clicked.connect(self.reject)

        bottom = QHBoxLayout()
        bottom.addWidget(self.progress, 1)
        bottom.addWidget(self.status, 1)
        bottom.addWidget(self.save)
        bottom.addWidget(self.dismiss)
        layout = QVBoxLayout(self)
        layout.addWidget(
            note(
                "Harris and SUSAN get the smoothing, threshold and sub-pixel refinement that score "
                "best on these very scenes, at each level of noise. CAM keeps its defaults, "
                "and only its vertices count."
            )
        )
        layout.addWidget(self.tabs, 1)
        layout.addLayout(bottom)

    def present(self) -> None:
        """Show the window, and work out the figures that it lacks."""
        missing = [figure for figure in FIGURES if figure not in self.results]
        if missing and not self.isVisible():
            self._jobs.latest(
                _JOB,
                lambda: run_experiments(missing, self.scene_count),
                self._finish,
                progress=self._advance,
                needs="corners",
                scope="window",
            )
        self.show()
        self.raise_()

    def reject(self) -> None:
        self._jobs.cancel(_JOB)
        super().reject()

    def save_into(self, parent: Path) -> None:
        """A new folder each time, so that nothing is ever replaced."""
        folder, number = parent / "corner-experiments", 1
        while folder.exists():
            number += 1
            folder = parent / f"corner-experiments-{number}"
        results = list(self.results.values())
        load_plotting()

        def write() -> None:
            make_folder(folder)
            for result in results:
                result.save(folder)

        def failed(error: CamguiError) -> None:
            show_error(self, str(error))

        self._jobs.write(
            write, lambda _: self.status.setText(f"Saved in {folder.name}"), failed=failed
        )

    def _advance(self, step: SearchStep | Experiment) -> None:
        if isinstance(step, SearchStep):
            self.progress.setValue(round(100 * step.share))
            self.status.setText(step.doing)
            return
        self.results[step.figure] = step
        page = self._pages[step.figure]
        page.itemAt(0).widget().hide()  # type: ignore[union-attr]
        page.insertWidget(0, _plot(step.plot) if step.plot else _table(step), 1)
        self.save.setEnabled(True)

    def _finish(self, _: None) -> None:
        self.progress.hide()
        self.status.setText(f"{self.scene_count} scenes at each level of noise")
        self.dismiss.setText("Close")

    def _ask_for_folder(self) -> None:
        dialog = QFileDialog(self, "Choose where to put the new folder")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self.save_into(Path(name)))
        dialog.open()


def _table(result: Experiment) -> QTableWidget:
    table = QTableWidget(len(result.rows), len(COLUMNS))
    table.setHorizontalHeaderLabels(list(COLUMNS.values()))
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.horizontalHeader().setMinimumSectionSize(64)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(56)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.horizontalHeader().setStretchLastSection(True)
    for r, row in enumerate(result.cells()):
        for c, text in enumerate(row):
            cell = QTableWidgetItem(text)
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            table.setItem(r, c, cell)
    return table


def _plot(plot: Plot) -> pg.GraphicsLayoutWidget:
    widget = pg.GraphicsLayoutWidget()
    for r, row in enumerate(plot.rows):
        top = max(y for panel in row for curve in panel.curves for y in curve.y if math.isfinite(y))
        for c, panel in enumerate(row):
            item = widget.addPlot(r, c, enableMenu=False)
            if r == 0 and len(panel.curves) == 1:
                item.setTitle(panel.curves[0].name, color=panel.curves[0].colour, size="12pt")
            elif r == 0:
                item.addLegend(offset=(10, -10), labelTextColor=theme.TEXT, brush=theme.PANEL)
            if r == len(plot.rows) - 1:
                item.setLabel("bottom", panel.x_label)
            if c == 0:
                item.setLabel("left", panel.y_label)
            _draw(item, panel)
            item.setYRange(0, top, padding=0.05)
    return widget


def _draw(item: pg.PlotItem, panel: Panel) -> None:
    item.setMouseEnabled(False, False)
    item.hideButtons()
    item.showGrid(True, True, 0.15)
    item.invertX(panel.reverse_x)
    item.getAxis("left").enableAutoSIPrefix(False)
    item.getAxis("left").setWidth(46)
    place = math.log2 if panel.log_x else float
    if panel.log_x:
        item.getAxis("bottom").setTicks([[(place(x), f"{x:g}") for x in panel.curves[0].x]])
    for curve, symbol in zip(panel.curves, "ost", strict=False):
        item.plot(
            [place(x) for x in curve.x],
            list(curve.y),
            name=curve.name,
            pen=pg.mkPen(curve.colour, width=2),
            symbol=symbol,
            symbolSize=7,
            symbolPen=None,
            symbolBrush=curve.colour,
            antialias=True,
        )
