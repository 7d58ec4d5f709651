import numpy as np
import pytest

import camgui
from camgui.errors import CamguiError
from camgui.io.store.taught import forget_taught, list_taught, load_taught, save_taught
from camgui.lab.scores import dice
from camgui.outline.guided.layers import shipped
from camgui.outline.guided.learning import teaching
from camgui.outline.guided.learning.teaching import teach, teaching_steps
from camgui.outline.guided.taught import Gain, Taught
from camgui.samples.speckle import depth_in, speckle_phantom


@pytest.fixture
def brief(monkeypatch):
    for name, value in (("TRIAL_STEPS", 20), ("FINAL_STEPS", 10), ("BATCH", 2), ("TRIES", 1)):
        monkeypatch.setattr(teaching, name, value)


@pytest.fixture
def taught(tmp_path, monkeypatch):
    monkeypatch.setenv("CAMGUI_DATA", str(tmp_path))
    weights = {name: 0.9 * array for name, array in shipped().weights.items()}
    return Taught(weights, Gain(10, (0.7, 0.9), (0.8, 0.92), True))


def lesions(count, margin):
    """Scans whose user outlines each lesion with a margin."""
    scans = [speckle_phantom(seed, shape=(200, 240), size=0.15) for seed in range(count)]
    return [
        (s.pixels, depth_in(np.pad(~s.mask, 20, "edge"))[20:-20, 20:-20] <= margin) for s in scans
    ]


def test_a_habit_is_learned_and_holds_on_a_new_scan(brief):
    *examples, (pixels, mask) = lesions(5, margin=10)
    shares = []
    taught = teach(examples, shares.append)
    assert taught.kept
    assert "Learned from 4 outlines" in taught.summary
    assert shares == sorted(shares)
    assert shares[-1] == 1
    click = [np.argwhere(mask).mean(0)[::-1]]
    before, after = (camgui.trace(pixels, click, method=method) for method in ("guided", taught))
    assert after.method == "taught"
    assert dice(after.mask, mask) > dice(before.mask, mask) + 0.05


def test_teaching_practises_crossed_drags(brief, monkeypatch):
    learn, crossed = teaching.Tuner.learn, []

    def watched(tuner, batch, pace):
        crossed.extend(bool(example.hints.crossing) for example in batch.examples)
        return learn(tuner, batch, pace)

    monkeypatch.setattr(teaching.Tuner, "learn", watched)
    steps = teaching_steps(lesions(4, margin=10))
    while len(crossed) < 30:
        next(steps)
    assert 0 < sum(crossed) < len(crossed)


def test_without_a_gain_the_network_stays_as_shipped(brief):
    taught = teach(lesions(2, margin=0) + lesions(2, margin=10))  # the halves disagree
    assert not taught.kept
    assert taught.name == shipped().name
    assert taught.summary.startswith("Nothing was kept")


def test_stopping_leaves_the_shipped_network_alone():
    before = shipped().weights["out"].copy()
    for step in teaching_steps(lesions(4, margin=10)):
        if step.share > 0:
            break
    assert step.taught is None
    assert np.array_equal(shipped().weights["out"], before)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ([], "at least 4 outlines"),
        ([(np.ones((50, 60)), np.ones((60, 50)))], "example 4 has the shape"),
        ([(np.ones((50, 60)), np.zeros((50, 60)))], "example 4 is empty"),
        ([7], "Example 4 is not a pair"),
    ],
)
def test_bad_examples_are_named(last, message):
    with pytest.raises(CamguiError, match=message):
        teach(lesions(3, margin=0) + last)


def test_a_class_keeps_lists_and_forgets_its_network(taught):
    assert load_taught("Côté/LV") is None
    save_taught("Côté/LV", taught)
    assert load_taught("côté/lv").name == taught.name
    assert list_taught() == {"Côté/LV": taught.gain}
    assert forget_taught("Côté/LV")
    assert not forget_taught("Côté/LV")
    assert list_taught() == {}


def test_the_file_holds_only_weights_and_a_note(taught, tmp_path):
    save_taught("LV", taught)
    (path,) = tmp_path.rglob("*.npz")
    with np.load(path, allow_pickle=False) as archive:
        assert set(archive) == {*shipped().weights, "about"}


def test_a_failed_lesson_does_not_replace_a_good_one(taught):
    save_taught("LV", taught)
    save_taught("LV", Taught(shipped().weights, Gain(5, (0.8, 0.8), (0.9, 0.9), False)))
    assert load_taught("LV").name == taught.name


@pytest.mark.parametrize("length", [0, 3, 5000])
def test_a_damaged_file_is_named_and_can_be_forgotten(taught, tmp_path, length):
    save_taught("LV", taught)
    (path,) = tmp_path.rglob("*.npz")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(CamguiError, match="teach it again"):
        load_taught("LV")
    assert list_taught() == {}
    assert forget_taught("LV")
