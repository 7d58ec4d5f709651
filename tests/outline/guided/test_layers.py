import autograd
import numpy as np
import pytest

from camgui.outline.guided.grid import ANGLES, RINGS
from camgui.outline.guided.inputs import CHANNELS
from camgui.outline.guided.layers import WEIGHTS, Network, convolved, forward, shipped
from camgui.outline.guided.learning.tuner import TunableLayers
from camgui.outline.guided.learning.user import ENTROPY_WEIGHT, Minibatch, loss_gradient

SHAPE = (1, ANGLES // 2, RINGS // 2, CHANNELS)


def test_convolution_wraps_round_the_angles_only():
    rng = np.random.default_rng(0)
    x, kernel = rng.normal(size=(2, 5, 4, 3)).astype("f4"), rng.normal(size=(3, 3, 3, 2))
    expected = np.zeros((2, 5, 4, 2))
    for angle, ring, i, j in np.ndindex(5, 4, 3, 3):
        if 0 <= ring + j - 1 < 4:
            expected[:, angle, ring] += x[:, (angle + i - 1) % 5, ring + j - 1] @ kernel[i, j]
    np.testing.assert_allclose(convolved(x, kernel), expected, atol=1e-4)


def test_autograd_gives_the_gradient_that_pytorch_does():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from camgui.lab.training.learner import TorchLayers

    rng = np.random.default_rng(0)
    x, pull = rng.normal(size=SHAPE).astype("f4"), rng.normal(size=(1, ANGLES, RINGS)).astype("f4")
    backward, odds = autograd.make_vjp(lambda w: forward(TunableLayers(w), x))(shipped().weights)
    np.testing.assert_allclose(odds, forward(shipped(), x), atol=1e-3)
    layers = TorchLayers(x, shipped()).eval()
    layers(x).backward(torch.from_numpy(pull))
    # The first kernel lies behind every rule. Normalisation scales each of its outputs.
    ours, theirs = backward(pull)["in"], layers.linear["in"].weight.grad.permute(2, 3, 1, 0).numpy()
    ours, theirs = (g.reshape(-1, g.shape[3]) for g in (ours, theirs))
    ours, theirs = (g / np.linalg.norm(g, axis=0) for g in (ours, theirs))
    assert np.abs((ours * theirs).sum(0)).min() > 0.99


def test_the_loss_has_the_gradient_that_is_stated():
    rng, anp = np.random.default_rng(0), autograd.numpy
    odds, truth, areas = rng.normal(size=(2, 4, 3)), rng.random((2, 4, 3)), rng.random((2, 1, 3))

    def loss(odds):
        chance = 1 / (1 + anp.exp(-odds))
        entropy = -truth * anp.log(chance) - (1 - truth) * anp.log(1 - chance)
        overlap, total = (anp.sum(a * areas, (1, 2)) for a in (chance * truth, chance + truth))
        return ENTROPY_WEIGHT * anp.mean(entropy) - anp.mean(2 * overlap / total)

    gradient, _ = loss_gradient(odds, Minibatch([], None, truth, areas))
    np.testing.assert_allclose(gradient, autograd.grad(loss)(odds), atol=1e-6)


def test_weights_without_the_newest_channels_ignore_them():
    old = Network(shipped().weights | {"in": shipped().weights["in"][:, :, :24]})
    x = np.random.default_rng(0).normal(size=SHAPE).astype("f4")
    assert np.array_equal(forward(old, x), forward(old, x * (np.arange(CHANNELS) < 24)))


def test_a_packed_network_is_the_same_network(tmp_path):
    network = Network({name: 1.001 * array for name, array in shipped().weights.items()})
    (tmp_path / "n.npz").write_bytes(network.packed())
    assert Network.load(tmp_path / "n.npz").name == network.name != shipped().name
    assert WEIGHTS.stat().st_size < 5e6
