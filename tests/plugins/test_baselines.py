import pytest
import torch

from analogyzoo import load_recipe
from analogyzoo.base.task import Grid
from analogyzoo.nn import Features, FeatureSpec
from analogyzoo.training.learner import Learner
from analogyzoo_baselines import Wren


@pytest.mark.parametrize(
    ("recipe", "parameters"),
    [
        ("predrnet", 1_277_889),
        ("rel-base", 1_226_673),
        ("copinet", 1_685_949),
        ("mrnet", 5_162_212),  # with its side heads
        ("scl", 580_621 + 129),  # and a scoring head
        ("wren", 1_216_173 - 12 * 257),  # without rule logits
    ],
)
def test_parameter_counts_agree_with_the_public_code(recipe, parameters):
    with torch.device("meta"):
        assert sum(each.numel() for each in Learner(load_recipe(recipe)).parameters()) == parameters


@torch.no_grad()
def test_wren_sums_over_its_eighty_pairs():
    grid, vectors = Grid(3, 3), torch.randn(1, 16, 4)
    wren = Wren(width=16).build(FeatureSpec(grid, {"vector": (4, 1, 1)})).eval()
    for choice, relation in enumerate(wren(Features.pooled(grid, vectors)).relations[0]):
        cells = wren.embed(torch.cat([vectors[0, [*range(8), 8 + choice]], torch.eye(9)], dim=1))
        pairs = [
            wren.as_first(cells[a]) + wren.as_second(cells[b]) for a in range(9) for b in range(9) if min(a, b) < 8
        ]
        assert len(pairs) == 80
        torch.testing.assert_close(relation, wren.summarise(wren.pair(torch.stack(pairs)).sum(0)), atol=1e-4, rtol=1e-4)
