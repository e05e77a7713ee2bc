from itertools import product

import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.data import default_convert

from analogyzoo.nn.workarounds import avoid_strides_over_one_pixel, unfused_attention
from analogyzoo.training.learner import Learner
from support import ENCODERS, REASONERS, generator, tiny, tiny_recipe

PAIRS = [
    *((tiny(encoder, "encoder"), tiny("invariants")) for encoder in ENCODERS),
    *((tiny(encoder), tiny(reasoner)) for encoder, reasoner in product(["slot-grids"], REASONERS)),
    (tiny("cnn") | {"size": 8}, tiny("cosine")),
    (tiny("timm") | {"size": 16}, tiny("cosine")),
]


class CheckedConvolutions(TorchDispatchMode):
    """Works out each weight gradient again in float32, from the same inputs."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if function is torch.ops.aten.convolution_backward.default:
            gradient, maps, weight, bias_shape, stride, *rest = args
            assert maps.shape[2:] != (1, 1) or max(stride) == 1
            exact = function(gradient.float(), maps.float(), weight.float(), bias_shape, stride, *rest)[1]
            sizes = function(gradient.float().abs(), maps.float().abs(), weight.float(), bias_shape, stride, *rest)[1]
            assert (result[1].float() - exact).norm() <= 0.05 * sizes.norm()
        return result


@pytest.mark.parametrize(("encoder", "reasoner"), PAIRS, ids=lambda part: part["name"])
def test_every_part_trains_in_mixed_precision(encoder, reasoner):
    changes = {"encoder": encoder, "reasoner": reasoner, "loss": ["cross-entropy", "auxiliary"]}
    recipe = tiny_recipe(changes | {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0}})
    torch.manual_seed(0)
    learner = Learner(recipe)
    split = generator("raven-synth").split("train", learner.model.encoder.format)
    with torch.autocast("cpu", torch.bfloat16):
        loss, _ = learner.judge(default_convert(split.batch([1, 6], list(recipe.labels))))
    with CheckedConvolutions():
        loss.backward()
    assert all(each.grad.isfinite().all() for each in learner.parameters() if each.requires_grad)


@pytest.mark.parametrize(("kernel", "padding"), [(1, 0), (3, 1), (3, 2), (4, 2), (7, 3)])
def test_dropping_a_stride_changes_no_output(kernel, padding):
    convolution = nn.Conv2d(2, 2, kernel, 2, padding)
    maps = [torch.randn(2, 2, *shape) for shape in [(1, 1), (5, 5), (1, 5), (2, 2)]]
    expected = list(map(convolution, maps))
    avoid_strides_over_one_pixel(convolution)
    torch.testing.assert_close(list(map(convolution, maps)), expected)


def test_unfused_attention_is_the_same_function():
    query, key, value = torch.randn(3, 2, 2, 17, 8)
    fused = torch.nn.functional.scaled_dot_product_attention(query, key, value)
    with unfused_attention():
        torch.testing.assert_close(torch.nn.functional.scaled_dot_product_attention(query, key, value), fused)
