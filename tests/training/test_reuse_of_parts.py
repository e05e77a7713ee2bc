import pytest
import torch
from safetensors.torch import load_file

from analogyzoo import ZooError, load_model, train
from analogyzoo.nn.weights import below
from analogyzoo.training.frozen import FeatureCache
from analogyzoo.training.learner import Learner
from analogyzoo_drnet.model import CnnStream
from support import generator, tiny, tiny_recipe


def test_one_stream_comes_from_a_saved_encoder(raven_model, tmp_path):
    reuse = [{"part": "encoder.first", "model": str(raven_model), "source": "encoder"}]
    changes = {"encoder": tiny("dual-stream"), "train.reuse": reuse, "train.freeze": ["encoder.first"]}
    run = train(tiny_recipe(changes), tmp_path / "run")
    torch.testing.assert_close(
        below("encoder.first", load_file(run / "model.safetensors")),
        below("encoder", load_file(raven_model / "model.safetensors")),
    )
    assert load_model(raven_model).folder.seen <= load_model(run).folder.seen


def test_a_part_serves_on_a_grid_that_its_model_never_read(raven_model, tmp_path):
    changes = {"encoder.channels": 1, "train.start_from": str(raven_model), "train.freeze": ["reasoner.classifier"]}
    tuned = load_model(train(tiny_recipe(changes, "kiva-synth"), tmp_path / "run"))
    assert torch.equal(
        tuned.network.reasoner.classifier[0].weight, load_model(raven_model).network.reasoner.classifier[0].weight
    )
    assert tuned.folder.card.provenance.generated == ["kiva-synth", "raven-synth"]


@pytest.mark.parametrize(
    ("reuse", "message"),
    [
        ({"part": "encoder.second", "source": "encoder"}, "is 'vit' here, but .* is 'cnn'"),
        (
            {"part": "encoder.first.blocks.0.units.2", "source": "encoder.blocks.0.units.6"},
            "but `encoder.blocks.0.units.6`",
        ),
        ({"part": "reasoner"}, "other sizes"),
        ({"part": "encodr"}, "Did you mean 'encoder'"),
    ],
)
def test_parts_must_agree_in_name_and_not_only_in_shape(reuse, message, raven_model, tmp_path):
    changes = {
        "encoder": tiny("dual-stream"),
        "reasoner.pooled": 2,
        "train.reuse": [reuse | {"model": str(raven_model)}],
    }
    with pytest.raises(ZooError, match=message):
        train(tiny_recipe(changes), tmp_path / "run")


def test_a_frozen_encoder_meets_each_puzzle_once_and_is_stored_once(tmp_path, monkeypatch):
    encoded = []
    forward = CnnStream.forward
    monkeypatch.setattr(CnnStream, "forward", lambda self, panels: encoded.append(len(panels)) or forward(self, panels))
    changes = {"benchmark.train_size": 8, "train.freeze": ["encoder"], "train.steps": "3 epochs"}
    run = train(tiny_recipe(changes | {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0}}), tmp_path / "run")
    assert sum(encoded) == 8 + 8  # the training and the validation puzzles
    assert not any(name.endswith("weight") for name in below("model.encoder", load_file(run / "last.safetensors")))


@pytest.mark.parametrize("encoder", ["dual-stream", "paired-vit"])
@torch.no_grad()
def test_cached_features_follow_shuffled_choices(encoder):
    model = Learner(tiny_recipe({"encoder": tiny(encoder)})).model.eval()
    cache = FeatureCache(model.encoder, model.grid)
    panels = torch.from_numpy(generator("raven-synth").split("test", model.encoder.format).batch([0, 1]).panels)
    for order in (range(16), [*range(8), 11, 8, 15, 9, 14, 10, 13, 12]):
        cached, direct = cache(panels[:, order]), model.encoder(panels[:, order])
        torch.testing.assert_close((cached.maps, cached.extras), (direct.maps, direct.extras), atol=1e-4, rtol=1e-4)
