"""The paper's corner experiments, Figures 11 to 14, on seeded polygon scenes.

Harris and SUSAN get their best settings for each SNR, searched on the very scenes that they are
scored on. CAM keeps its defaults, and only its vertices count, as they are the paper's corners.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from camgui.corners.result import DEFAULT_T_C
from camgui.io.export.tables import write_csv
from camgui.lab.corner_scores import CornerScore, score_corners, total
from camgui.lab.peers import PEERS, Peer, PeerSettings, PeerTuner, completed
from camgui.lab.plots import COLOURS, Curve, Panel, Plot, can_plot, save_plot
from camgui.samples.polygons import polygon_scene

FIGURES = {
    11: "Corner detection at SNR 8",
    12: "Robustness to the threshold at SNR 8",
    13: "Robustness to the threshold at SNR 2",
    14: "Breakdown with noise",
}
SCENE_COUNT = 12
CAM = "CAM"
DETECTOR_COLOURS = dict(zip([CAM, *(peer.name for peer in PEERS)], COLOURS, strict=False))

COLUMNS = {
    "detector": "Detector",
    "snr": "SNR",
    "threshold": "Threshold",
    "true_corners": "True corners",
    "hits": "Hits",
    "detections": "Detections",
    "quality_percent": "Quality (%)",
    "rms_px": "RMS error (px)",
    "settings": "Other settings",
}

_MEASURES = ("quality_percent", "rms_px")
_SNRS = {11: (8,), 12: (8,), 13: (2,), 14: (8, 4, 2, 1, 0.5)}
_T_CS = (-10, -20, -30, -40, -50, -60, -80, -100, -125, -150, -200)


class SearchStep(NamedTuple):
    """How far the experiments have got."""

    share: float  # 0 to 1
    doing: str


@dataclass(frozen=True)
class Experiment:
    """The outcome of one of the paper's figures: its table, and its plot if it has one."""

    figure: int
    rows: list[dict[str, Any]]
    plot: Plot | None

    @property
    def title(self) -> str:
        return _title(self.figure)

    def cells(self) -> list[list[str]]:
        return [[v if isinstance(v, str) else f"{v:g}" for v in row.values()] for row in self.rows]

    def save(self, folder: Path, overwrite: bool = False) -> None:
        """Write the table, and the plot too if matplotlib is installed."""
        table, *pictures = result_files(self.figure, folder)
        write_csv(table, {name: [row[name] for row in self.rows] for name in COLUMNS}, overwrite)
        if self.plot and can_plot():
            save_plot(self.plot, pictures[0], overwrite)


def result_files(figure: int, folder: Path) -> list[Path]:
    table = folder / f"figure-{figure}.csv"
    return [table] if figure == 11 else [table, table.with_suffix(".png")]


@dataclass(frozen=True)
class _Entry:
    """One detector at one SNR."""

    name: str
    snr: float
    threshold: float
    other_settings: str
    threshold_label: str
    thresholds: Sequence[float]
    score_at: Callable[[float], CornerScore]


def run_experiments(
    figures: Sequence[int] = tuple(FIGURES), scene_count: int = SCENE_COUNT, seed: int = 0
) -> Iterator[SearchStep | Experiment]:
    """Each figure's result as soon as it is known, with progress between. Drop it to cancel."""
    snrs = {snr for figure in figures for snr in _SNRS[figure]}
    steps, done = len(snrs) * (1 + sum(len(peer.starts) for peer in PEERS)), 0
    entries: dict[float, list[_Entry]] = {}
    for figure in figures:
        for snr in (snr for snr in _SNRS[figure] if snr not in entries):
            entries[snr] = []
            for name in _enter(snr, range(seed, seed + scene_count), entries[snr]):
                yield SearchStep(done / steps, f"{name} at SNR {snr:g}")
                done += 1
        chosen = [entry for snr in _SNRS[figure] for entry in entries[snr]]
        yield _robustness(figure, chosen) if figure in (12, 13) else _at_best(figure, chosen)


def _enter(snr: float, seeds: range, entries: list[_Entry]) -> Iterator[str]:
    """Add the three detectors to `entries`, naming the one at work before each step."""
    from camgui.corners.find import find_corners
    from camgui.engine.segment import segment

    yield CAM
    scenes = [polygon_scene(seed, snr) for seed in seeds]
    cases = [(segment(scene.pixels), scene) for scene in scenes]

    def score_at(t_c: float) -> CornerScore:
        found = ((find_corners(jigsaw, t_c), scene) for jigsaw, scene in cases)
        return total(score_corners(it.xy[it.vertex], scene) for it, scene in found)

    entries.append(_Entry(CAM, snr, DEFAULT_T_C, "defaults", "t_c", _T_CS, score_at))
    for peer in PEERS:
        tuner = PeerTuner(peer, scenes)
        for _ in tuner.search():  # it keeps every score, so the second search only looks them up
            yield f"Tuning {peer.name}"
        entries.append(_peer_entry(peer, snr, tuner, completed(tuner.search())))


def _peer_entry(peer: Peer, snr: float, tuner: PeerTuner, best: PeerSettings) -> _Entry:
    def score_at(threshold: float) -> CornerScore:
        return tuner.score(best._replace(threshold=threshold))

    label = f"Threshold ({peer.threshold_unit})"
    return _Entry(
        peer.name, snr, best.threshold, peer.describe(best), label, peer.thresholds, score_at
    )


def _row(entry: _Entry, threshold: float) -> dict[str, Any]:
    score = entry.score_at(threshold)
    return {
        "detector": entry.name,
        "snr": entry.snr,
        "threshold": threshold,
        "true_corners": score.true,
        "hits": score.hits,
        "detections": score.detected,
        "quality_percent": round(100 * score.quality, 1),
        "rms_px": round(score.rms, 3),
        "settings": entry.other_settings,
    }


def _curve(rows: list[dict], name: str, x: str, y: str) -> Curve:
    own = [row for row in rows if row["detector"] == name]
    return Curve(name, [row[x] for row in own], [row[y] for row in own], DETECTOR_COLOURS[name])


def _robustness(figure: int, entries: list[_Entry]) -> Experiment:
    rows = [_row(entry, threshold) for entry in entries for threshold in entry.thresholds]
    panels = [
        [
            Panel(e.threshold_label, COLUMNS[y], [_curve(rows, e.name, "threshold", y)])
            for e in entries
        ]
        for y in _MEASURES
    ]
    return Experiment(figure, rows, Plot(_title(figure), panels))


def _at_best(figure: int, entries: list[_Entry]) -> Experiment:
    rows = [_row(entry, entry.threshold) for entry in entries]
    if len(_SNRS[figure]) == 1:
        return Experiment(figure, rows, None)
    panels = []
    for y in _MEASURES:
        curves = [_curve(rows, name, "snr", y) for name in DETECTOR_COLOURS]
        panels.append([Panel("SNR", COLUMNS[y], curves, log_x=True, reverse_x=True)])
    return Experiment(figure, rows, Plot(_title(figure), panels))


def _title(figure: int) -> str:
    return f"Figure {figure}: {FIGURES[figure]}"
