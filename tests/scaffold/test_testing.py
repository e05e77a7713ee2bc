"""Every built-in component keeps its contract, and the checks catch those that do not."""

import pytest
import torch
from torch import nn

from analogyzoo import Registry
from analogyzoo.nn import Encoder, Features, FeatureSpec, ink
from analogyzoo.plugin import PanelEncoderOptions
from analogyzoo.recipe.registry import installed
from analogyzoo.testing import check_component, check_plugin
from analogyzoo_baselines import CoPiNet
from support import generator, tiny, write_raven

PARTS = [(kind, name) for kind in ("encoder", "reasoner", "loss", "solver") for name in installed().components(kind)]
PARTS.remove(("solver", "chat"))  # it needs a server, which test_chat.py has


@pytest.mark.parametrize(
    ("kind", "name"), [*PARTS, *(("benchmark", f"{name}-synth") for name in ("raven", "kiva", "pgm", "figures"))]
)
def test_built_in_components(kind, name):
    torch.manual_seed(0)
    check_component(
        installed().components(kind)[name].model_validate({} if name == "context-blind" else tiny(name, kind))
    )


def test_a_reader(tmp_path):
    write_raven(tmp_path)
    check_component(generator("raven", path=str(tmp_path)).options)


def test_every_shipped_recipe_is_valid():
    outcomes = check_plugin("recipes", Registry.discover())
    assert len(outcomes) > 15 and not any(outcomes.values())


@pytest.mark.parametrize("name", ["copinet", "context-blind"])
def test_a_reasoner_is_held_to_what_it_declares_about_choices(name, monkeypatch):
    options = installed().components("reasoner")[name]
    assert CoPiNet.compares_choices and options.compares_choices
    monkeypatch.setattr(options, "compares_choices", False)
    with pytest.raises(AssertionError, match="depends on the other choices"):
        check_component(options(width=8))


class Faulty(PanelEncoderOptions):
    implementation = f"{__name__}:FaultyEncoder"

    name: str = "faulty"
    size: int = 4
    fault: str


class FaultyEncoder(Encoder):
    def __init__(self, options, grid):
        super().__init__()
        self.fault, self.format, self.linear, self.unsaved = (
            options.fault,
            options.format,
            nn.Linear(16, 4),
            torch.randn(4),
        )
        self.spare = nn.Linear(1, 1) if self.fault == "gets no gradient" else None
        self.output = FeatureSpec(grid, {"vector": (5 if self.fault == "declares" else 4, 1, 1)})

    def forward(self, panels):
        vectors = self.linear(ink(panels).flatten(2))
        flaws = {"others in its batch": vectors.mean(0), "saved and loaded": self.unsaved, "random": torch.randn(4)}
        return Features.pooled(self.output.grid, vectors + flaws.get(self.fault, 0))


@pytest.mark.parametrize("fault", ["declares", "gets no gradient", "others in its batch", "saved and loaded", "random"])
def test_a_faulty_encoder_is_caught(fault):
    with pytest.raises(AssertionError, match=fault):
        check_component(Faulty(fault=fault))
