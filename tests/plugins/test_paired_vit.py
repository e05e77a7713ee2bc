import pytest
import timm
import torch
import torch.nn.functional as F
from timm.models.vision_transformer import Block

from analogyzoo import ZooError
from analogyzoo.base.task import Grid
from analogyzoo.nn import Features, FeatureSpec, backbones
from analogyzoo_paired_vit import Cosine, PairedVit
from analogyzoo_paired_vit.fast import class_token_of
from analogyzoo_timm import Timm
from support import generator

VITS = [
    ("vit_tiny_patch16_224", 32),
    ("vit_small_patch14_dinov2", 28),
    ("vit_small_patch14_reg4_dinov2", 28),
    ("vit_small_patch16_dinov3", 32),
]


def noise(panels, size):
    return torch.randint(256, (1, panels, 3, size, size), dtype=torch.uint8, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize(("name", "size"), VITS)
@torch.no_grad()
def test_on_one_panel_it_is_the_backbone_and_on_two_it_knows_their_order(name, size, monkeypatch):
    source = timm.create_model(name, num_classes=0, img_size=size).eval()
    for key, parameter in source.named_parameters():
        if "gamma" in key:  # layer scales start so small that the blocks would do nothing
            parameter.fill_(1)
    create = backbones.create_backbone
    monkeypatch.setattr(
        backbones,
        "create_backbone",
        lambda options, pretrained: source if pretrained else create(options, False),
    )

    def encoder(columns, **options):
        built = PairedVit(backbone=name, size=size, **options).build(Grid(2, columns)).eval()
        built.load_pretrained()
        return built

    single, panels = encoder(1, segment_std=0), noise(4, size)
    expected = source.forward_features(single.normalize(panels[0]))[:, 0]
    torch.testing.assert_close(single(panels).vectors()[0], expected, atol=1e-4, rtol=1e-4)

    paired = encoder(2)
    vector = paired(panels).vectors()[0, 0]
    assert not torch.allclose(paired(panels[:, [1, 0, 2, 3]]).vectors()[0, 0], vector, atol=1e-4)
    assert not torch.allclose(paired(panels.roll(size // 2, dims=4)).vectors()[0, 0], vector, atol=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backbone": "resnet18"}, "needs a plain ViT"),
        ({"backbone": "vit_small_patch14_dinov2", "size": 80}, "multiple of its 14 px"),
        ({"backbone": "hf-hub:someone/vit_tiny_patch16_224"}, "unknown timm model"),
        ({"backbone": "test_vit", "depth": 99}, "has only"),
    ],
)
def test_unfit_backbones_are_refused(options, message):
    with pytest.raises(ZooError, match=message):
        PairedVit(**options).build(Grid(2, 2))


@pytest.mark.parametrize("pooled", [True, False])
def test_a_panel_encoders_vit_can_be_cut_short(pooled):
    encoder = Timm(backbone="test_vit", size=64, depth=2, pooled=pooled).build(Grid(2, 2))
    assert len(encoder.backbone.blocks) == 2
    assert encoder(noise(6, 64)).vectors().shape == (1, 6, encoder.output.width)
    with pytest.raises(ZooError, match="only a plain ViT"):
        Timm(backbone="test_efficientnet", size=64, depth=2).build(Grid(2, 2))


@pytest.mark.parametrize("name", ["test_resnet", "test_vit", "test_convnext"])
def test_timm_maps_are_channel_first(name):
    encoder = Timm(backbone=name, size=64, pooled=False).build(Grid(2, 2))
    (shape,) = encoder.output.shapes.values()
    assert encoder(noise(6, 64)).maps["map"].shape == (1, 6, *shape) and shape[1] == shape[2] < shape[0]


@torch.no_grad()
def test_cosine_subtracts_after_the_head():
    grid, cells = Grid(2, 2), torch.randn(1, 6, 8)
    reasoner = Cosine(width=16).build(FeatureSpec(grid, {"vector": (8, 1, 1)})).eval()
    a, b, c, *options = reasoner.head(cells)[0]
    expected = torch.stack([F.cosine_similarity(b - a, option - c, dim=0) for option in options])
    torch.testing.assert_close(reasoner(Features.pooled(grid, cells)).scores[0], expected)


def test_the_last_block_gives_the_same_class_token_and_gradients_by_its_short_cut():
    block, tokens = (
        Block(16, 2, qkv_bias=True, qk_norm=True, init_values=0.5),
        torch.randn(3, 5, 16, requires_grad=True),
    )
    quick, whole = class_token_of(block, tokens), block(tokens)[:, 0]
    gradients = [torch.autograd.grad(each.square().sum(), [tokens, *block.parameters()]) for each in (quick, whole)]
    torch.testing.assert_close((quick, gradients[0]), (whole, gradients[1]))


@torch.no_grad()
def test_skipping_blank_patches_equals_reading_each_row_without_them():
    encoder = PairedVit(backbone="test_vit", size=64, depth=2, skip_blank=True).build(Grid(2, 2)).eval()
    panels = torch.from_numpy(generator("kiva-synth").split("test", encoder.format).batch(range(5)).panels)
    tokens, blank = encoder.embed(panels), encoder.blank_tokens(panels)
    assert 0.2 < blank.float().mean() < 0.9
    alone = torch.cat([encoder.read(row[~skipped][None]) for row, skipped in zip(tokens, blank, strict=True)])
    torch.testing.assert_close(encoder(panels).vectors().flatten(0, 1), alone, atol=1e-4, rtol=1e-4)
