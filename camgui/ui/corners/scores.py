"""Scoring the corners on show, and Harris's and SUSAN's beside them. It runs on a worker.

A polygon scene is scored against its true corners. Any other picture is scored by how many
corners are found again after it is disturbed.
"""

from collections.abc import Generator, Mapping

import numpy as np

from camgui.lab.corner_scores import CornerScore, score_corners
from camgui.lab.peers import PEERS, Peer, PeerImage, PeerTuner, detect
from camgui.lab.repeatability import Repeatability, peer_repeatability, repeatability
from camgui.samples.catalogue import SceneScan
from camgui.text import counted
from camgui.ui.corners.detection import OURS, Detection, DetectorScore, Kinds, Tuning


def score_detectors(
    detection: Detection,
    kinds: Kinds,
    scene: SceneScan | None,
    tunings: Mapping[str, Tuning | None],
) -> Generator[dict[str, DetectorScore], None, dict[str, DetectorScore]]:
    """Our score, and that of each peer in `tunings`. On a scene, one with None is tuned first.

    It yields the scores so far, and can be abandoned at any yield.
    """
    scores = {OURS: _ours(detection, kinds, scene)}
    for peer in (peer for peer in PEERS if peer.name in tunings):
        if scene is None:
            scores[peer.name] = _peer_on_picture(peer, detection, kinds)
            continue
        if (tuning := tunings[peer.name]) is None:
            yield dict(scores)
            search = PeerTuner(peer, [scene.scene]).search()
            try:
                while True:
                    next(search)
                    yield {}
            except StopIteration as end:
                tuning = Tuning(end.value, scene)
        scores[peer.name] = _peer_on_scene(peer, tuning, scene)
    return scores


def _ours(detection: Detection, kinds: Kinds, scene: SceneScan | None) -> DetectorScore:
    corners, before = detection.corners, detection.plain_corners
    each = {"Vertices": Kinds(True, False), "Junctions": Kinds(False, True)}
    parts = {name: kind for (name, kind), shown in zip(each.items(), kinds, strict=True) if shown}
    if scene:
        found = {
            name: score_corners(corners.xy[kind.flags(corners)], scene.scene)
            for name, kind in parts.items()
        }
        details = tuple(
            f"{name}: {it.hits} right, {it.detected - it.hits:,} false"
            for name, it in found.items()
        )
        return _against_truth(kinds.name, corners.xy[kinds.flags(corners)], scene)._replace(
            details=details
        )

    def repeated(kind: Kinds) -> Repeatability:
        xy = before.xy[kind.flags(before)], corners.xy[kind.flags(corners)]
        return repeatability(*xy, detection.view)

    score = _by_repeats(kinds.name, repeated(kinds), detection)
    if not detection.request.disturbed:
        return score
    apart = {name: repeated(kind) for name, kind in parts.items()}
    details = tuple(f"{name}: {it.share:.0%} of {it.count:,}" for name, it in apart.items())
    return score._replace(details=details)


def _peer_on_scene(peer: Peer, tuning: Tuning, scene: SceneScan) -> DetectorScore:
    settings, tuned_on = tuning
    score = _against_truth(peer.name, detect(peer, PeerImage(scene.scene.pixels), settings), scene)
    if tuned_on is None:
        warning = "Set by hand"
    elif tuned_on.snr != scene.snr:
        warning = f"Still tuned for SNR {tuned_on.snr:g}"
    else:
        warning = "Still tuned for another scene" * (tuned_on.seed != scene.seed)
    described = f"threshold {settings.threshold:g}, {peer.describe(settings)}"
    return score._replace(settings=described, warning=warning, tuning=tuning)


def _peer_on_picture(peer: Peer, detection: Detection, kinds: Kinds) -> DetectorScore:
    counts = (it.xy[kinds.flags(it)] for it in (detection.plain_corners, detection.corners))
    found = peer_repeatability(peer, detection.plain_frame.shown, detection.view, *counts)
    settings = peer.describe(peer.for_noise(PeerImage(detection.view.pixels).noise))
    return _by_repeats(peer.name, found, detection)._replace(
        settings=f"as many corners, {settings}"
    )


def _against_truth(title: str, xy: np.ndarray, scene: SceneScan) -> DetectorScore:
    score = score_corners(xy, scene.scene)
    headline = f"Quality {score.quality:.0%}" + f", RMS {score.rms:.2f} px" * bool(score.hits)
    return DetectorScore(title, xy, xy[:0], headline, (_hits(score),))


def _hits(score: CornerScore) -> str:
    return f"{score.hits} of {score.true} found, {score.detected - score.hits:,} false"


def _by_repeats(title: str, found: Repeatability, detection: Detection) -> DetectorScore:
    xy = found.xy
    if not detection.request.disturbed:
        advice = ("Add noise, or turn the picture",)
        return DetectorScore(title, xy, xy[:0], counted(len(xy), "corner"), advice)
    detail = (f"{found.repeated.sum():,} of {found.count:,}; crosses are new",)
    return DetectorScore(title, xy, xy[~found.repeated], f"{found.share:.0%} found again", detail)
