from itertools import chain

import numpy as np
import pytest
from PIL import Image

from camgui.errors import CamguiError
from camgui.lab.cases import TAUGHT, read_cases
from camgui.lab.training.__main__ import train
from camgui.lab.training.scenes import scenes
from camgui.lab.training.variation import vary
from camgui.outline.guided.layers import forward, shipped
from camgui.outline.guided.learning.user import TrainingScene, User
from camgui.samples.heart import apical_heart
from camgui.samples.speckle import speckle_phantom


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """A data folder of phantoms. Files that must not train are missing, so reading them fails."""
    data = tmp_path_factory.mktemp("data")
    folder = data / "ultrasound"
    (folder / "shared").mkdir(parents=True)
    lines = [
        "set,use,group,image,mask,click_x,click_y,drag_x1,drag_y1,drag_x2,drag_y2,"
        "mm_per_pixel,circumference_mm,crossing_x1,crossing_y1,crossing_x2,crossing_y2"
    ]
    for group in range(10):
        phantom, name = speckle_phantom(group, shape=(90, 120)), f"shared/{group}"
        if group % 5 != 2:
            Image.fromarray(phantom.pixels).save(folder / f"{name}.png")
            Image.fromarray(phantom.mask).save(folder / f"{name}_mask.png")
        sources = TAUGHT if group else TAUGHT[:1]
        lines += [
            f"{s},train,{group},{name}.png,{name}_mask.png,1,2,3,4,5,6,,,7,8,9,10" for s in sources
        ]
        lines.append(f"mmotu,score,{group},absent/{group}.png,absent.png,1,2,3,4,5,6,,,7,8,9,10")
    (folder / "cases.csv").write_text("\n".join(lines))
    return read_cases(data)


@pytest.fixture
def batch(cases):
    rng = np.random.default_rng(0)
    return User(rng, scenes(rng, [case for case in cases if case.use == "train"]), 4).ask(4)


def test_a_fifth_of_the_groups_is_held_out_and_scoring_sets_never_train(cases):
    def groups(source, use):
        return [case.group for case in cases if (case.source, case.use) == (source, use)]

    assert all(groups(source, "validate") == ["2", "7"] for source in TAUGHT)
    assert [len(groups("mmotu", use)) for use in ("train", "validate", "test")] == [0, 5, 5]
    assert (cases[0].click, cases[0].drag) == ((1, 2), ((3, 4), (5, 6)))


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(CamguiError, match="not the data folder"):
        read_cases(tmp_path)


def test_variation_moves_the_mask_with_the_image():
    mask = speckle_phantom(0, shape=(240, 300)).mask
    scene, rng = TrainingScene(mask * np.uint8(200), mask * np.uint8(255)), np.random.default_rng(0)
    varied = (vary(rng, scene) for _ in range(20))
    lit = [np.mean(pixels[inside == 255] > 40) for pixels, inside, *_ in varied]
    assert np.median(lit) > 0.99
    assert min(lit) > 0.8  # some variations hide a stretch of the edge


@pytest.mark.parametrize("seed", range(3))
def test_a_varied_ventricle_keeps_its_hinges_and_its_straight_base(seed):
    heart = apical_heart(seed)
    scene = TrainingScene(heart.pixels, heart.mask * np.uint8(255), heart.hinges)
    _, mask, hinges, _ = vary(np.random.default_rng(seed), scene, framed=True, strength=0.5)
    inside = np.argwhere(mask > 127) @ (1j, 1)
    base = np.linspace(*hinges, 9)
    assert np.abs(inside[:, None] - base).min(0).max() < 3
    above = ((inside - hinges[0]) / (hinges[1] - hinges[0])).imag > 0
    assert max(above.mean(), 1 - above.mean()) > 0.98


def test_the_simulated_user_corrects_only_what_is_wrong(cases):
    rng = np.random.default_rng(0)
    heart = apical_heart(0)
    first = TrainingScene(heart.pixels, heart.mask * np.uint8(255), heart.hinges)
    user = User(rng, chain([first], scenes(rng, [c for c in cases if c.use == "train"])), 10)
    starts, corrections = set(), 0
    for _ in range(40):
        batch = user.ask(8)
        for example in batch.examples:
            starts.add(len(example.hints.points))
            for click in example.hints.clicks[-1:]:
                (x, y), include = click.point, click.include
                corrections += 1
                assert (example.truth[int(y), int(x)] > 127) == include
                assert (example.hints.mask[int(y), int(x)] > 0) != include
        user.hear(batch, 8 * np.roll(batch.truth, 20, 1) - 4, np.full(8, 0.7))
    assert starts == {0, 1, 2, 3}
    assert corrections > 20


def test_numpy_runs_the_network_that_was_trained(batch):
    pytest.importorskip("torch", reason="needs the train extra")
    from camgui.lab.training.learner import Learner

    learner = Learner(0, batch.shown)
    dice = [learner.learn(batch, 1)[1].mean() for _ in range(10)]
    assert dice[-1] > dice[0] + 0.03
    expected = learner.layers.eval()(batch.shown).detach().numpy()
    np.testing.assert_allclose(forward(learner.layers.export(), batch.shown), expected, atol=0.01)


def test_training_can_go_on_from_a_network(batch):
    pytest.importorskip("torch", reason="needs the train extra")
    from camgui.lab.training.learner import TorchLayers

    resumed = TorchLayers(batch.shown, shipped())(batch.shown).detach().numpy()
    np.testing.assert_allclose(resumed, forward(shipped(), batch.shown), atol=0.02)


def test_a_seed_fixes_the_weights(cases, tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the train extra")
    monkeypatch.setattr("camgui.lab.training.__main__.WAITING", 8)
    monkeypatch.setattr("camgui.lab.training.__main__.BATCH", 2)
    for name in ("a.npz", "b.npz"):
        train(cases, tmp_path / name, steps=3)
    with np.load(tmp_path / "a.npz") as first, np.load(tmp_path / "b.npz") as second:
        assert all(np.array_equal(first[name], second[name]) for name in first)
