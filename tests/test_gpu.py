"""Run with `pytest -m gpu`."""

import pytest
import torch

from analogyzoo import evaluate, load_model, train
from analogyzoo.recipe.registry import installed
from support import generator, tiny, tiny_recipe

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")]


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in ("encoder", "reasoner") for name in installed().components(kind)]
)
def test_every_part_trains(kind, name, precision, tmp_path):
    run = train(tiny_recipe({kind: tiny(name, kind), "train.precision": precision}), tmp_path / "run")
    assert torch.cuda.get_device_name() in evaluate(run, "raven-synth", limit=7).hardware


@pytest.mark.parametrize("name", installed().models())
@torch.no_grad()
def test_a_bundled_model_answers_as_on_the_cpu(name):
    model = load_model(name)
    panels = generator(model.folder.recipe.benchmark.name).split("test", model.format).batch(range(32)).panels
    answers = model.scores(panels, model.network.grid).argmax(axis=1).tolist()
    assert model.network.cpu().scores(torch.from_numpy(panels)).argmax(dim=1).tolist() == answers
