import numpy as np
import pytest
from PIL import Image

from camgui.errors import CamguiError
from camgui.lab.cases import read_cases
from camgui.lab.training.__main__ import train
from camgui.lab.training.episodes import User
from camgui.lab.training.scenes import scenes
from camgui.lab.training.variation import Scene, vary
from camgui.outline.guided.network import NumpyLayers, forward
from camgui.outline.guided.polar import ANGLES, RINGS, Belief, coverage
from camgui.outline.guided.question import CHANNELS
from camgui.samples.speckle import speckle_phantom


@pytest.fixture
def cases(tmp_path):
    """A data folder of phantoms. The `mmotu` files are missing, so training on them would fail."""
    folder = tmp_path / "ultrasound"
    folder.mkdir()
    lines = ["set,image,mask,click_x,click_y,mm_per_pixel,circumference_mm"]
    for number in range(10):
        phantom = speckle_phantom(number, shape=(90, 120))
        for name in (f"{number}_a", f"{number}_b"):
            Image.fromarray(phantom.pixels).save(folder / f"{name}.png")
            Image.fromarray(phantom.mask).save(folder / f"{name}_mask.png")
            lines += [f"{source},{name}.png,{name}_mask.png,1,1,," for source in ("breast", "hc18")]
        lines.append(f"mmotu,absent{number}.png,absent.png,1,1,,")
    (folder / "cases.csv").write_text("\n".join(lines))
    return read_cases(tmp_path)


def test_a_fifth_is_held_out_by_examination_and_mmotu_never_trains(cases):
    def names(source, use):
        return [case.image_path.stem for case in cases if (case.source, case.use) == (source, use)]

    assert len(names("breast", "validate")) == 4
    assert names("hc18", "validate") == ["2_a", "2_b", "7_a", "7_b"]
    assert [len(names("mmotu", use)) for use in ("train", "validate", "test")] == [0, 5, 5]


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(CamguiError, match="not the data folder"):
        read_cases(tmp_path)


def test_variation_moves_the_mask_with_the_image():
    mask = speckle_phantom(0, shape=(240, 300)).mask
    scene, rng = Scene(mask * np.uint8(200), mask.astype(np.float32)), np.random.default_rng(0)
    varied = (vary(rng, scene) for _ in range(20))
    lit = [np.mean(pixels[inside > 0.99] > 40) for pixels, inside in varied]
    assert np.median(lit) > 0.99
    assert min(lit) > 0.8  # some variations hide a stretch of the edge


def test_the_simulated_user_clicks_only_where_it_is_true(cases):
    rng = np.random.default_rng(0)
    user = User(rng, scenes(rng, cases))
    corrections = 0
    for _ in range(500):
        episode = user.ask()
        for x, y, include in episode.question.clicks:
            assert (episode.mask[int(y), int(x)] > 0.5) == include
        corrections += len(episode.question.clicks) > 1
        view = episode.question.view()
        user.hear(episode, Belief(view, np.roll(coverage(episode.mask, view), 9, 0) - 0.5))
    assert corrections > 5


def test_numpy_runs_the_network_that_was_trained():
    pytest.importorskip("torch", reason="needs the train extra")
    from camgui.lab.training.learner import Learner

    learner = Learner(0)
    x = np.random.default_rng(0).normal(size=(4, ANGLES, RINGS, CHANNELS)).astype("f4")
    truth = (x[..., 0] > 0).astype("f4")
    dice = [learner.learn(x, truth, np.ones_like(truth), 1)[1] for _ in range(15)]
    assert dice[-1] > dice[0] + 0.03
    expected = learner.layers.eval()(x)[0].detach().numpy()
    exported = forward(NumpyLayers(learner.layers.export()), x[0])[..., 0]
    np.testing.assert_allclose(exported, expected, atol=0.01)


def test_a_seed_fixes_the_weights(cases, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    for name in ("a.npz", "b.npz"):
        train(cases, tmp_path / name, steps=3)
    with np.load(tmp_path / "a.npz") as first, np.load(tmp_path / "b.npz") as second:
        assert all(np.array_equal(first[name], second[name]) for name in first)
