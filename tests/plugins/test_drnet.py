import pytest
import torch

from analogyzoo.nn.model import Model
from analogyzoo_drnet.model import PositionDropout, build_fusion
from support import tiny, tiny_recipe


@pytest.mark.parametrize(
    ("fusion", "parameters", "expected"),
    [
        ("sum", 0, 11),
        ("mea", 0, 5.5),
        ("aut", 2, 43),
        ("aut-l1", 2, 43 / 7),
        ("aut-l2", 2, 43 / 5),
        ("lin", 3, 43),
    ],
)
def test_fusions(fusion, parameters, expected):
    module = build_fusion(fusion, width=1)
    for parameter in module.parameters():
        parameter.data = torch.tensor([3.0, 4.0]).view_as(parameter) if parameter.numel() == 2 else torch.zeros(1)
    assert sum(parameter.numel() for parameter in module.parameters()) == parameters
    assert module(torch.tensor([[[[1.0, 10.0]]]])).item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("first", "second", "columns"),
    [("cnn", "timm", 3), ("vit", "paired-vit", 1), ("pair-geometry", "cnn", 1)],
)
def test_any_two_encoders_make_a_dual_stream(first, second, columns):
    encoder = {"name": "dual-stream", "first": tiny(first), "second": tiny(second), "fusion": "lin-full"}
    model = Model(tiny_recipe({"encoder": encoder}))
    size, channels, _ = model.encoder.format
    verdict, features = model(torch.randint(256, (2, 16, channels, size, size), dtype=torch.uint8))
    assert (channels, features.grid.columns, verdict.scores.shape) == (3, columns, (2, 8))


def test_the_rule_extractor_drops_positions_and_not_channels():
    dropped = PositionDropout(0.5)(torch.ones(4, 6, 1, 50))
    assert (dropped == dropped[:, :1]).all() and set(dropped.unique().tolist()) == {0, 2}
