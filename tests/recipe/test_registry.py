import subprocess
import sys
from importlib.metadata import EntryPoint, entry_points
from types import SimpleNamespace

import numpy as np
import pytest
from torch import nn

from analogyzoo import Registry, ZooError, build_leaderboard, evaluate, load_recipe, train
from analogyzoo.evaluation import Solver
from analogyzoo.nn import Encoder, Features, FeatureSpec, ink
from analogyzoo.plugin import EncoderOptions, PanelFormat, SolverOptions, hookimpl
from support import tiny_recipe, write_custom


class Pixels(EncoderOptions):
    implementation = f"{__name__}:PixelEncoder"

    name: str = "pixels"
    width: int = 16


class PixelEncoder(Encoder):
    def __init__(self, options, grid):
        super().__init__()
        self.linear = nn.Linear(64, options.width)
        self.format, self.output = PanelFormat(8, 1), FeatureSpec(grid, {"vector": (options.width, 1, 1)})

    def forward(self, panels):
        return Features.pooled(self.output.grid, self.linear(ink(panels).flatten(2)))


class PixelPlugin:
    @hookimpl
    def analogyzoo_components(self):
        return [Pixels]


def test_an_outside_encoder_goes_from_recipe_to_score(tmp_path):
    registry = Registry.discover()
    registry.register("mine", PixelPlugin())
    recipe = load_recipe(tiny_recipe(), ["encoder=pixels", "encoder.width=8"], registry)
    folder = train(recipe, tmp_path / "run", registry=registry)
    assert evaluate(folder, "raven-synth", limit=7, registry=registry).count == 7
    with pytest.raises(ZooError, match="unknown encoder 'pixels'"):
        evaluate(folder, "raven-synth")


def test_two_components_with_one_name_blame_both_plugins():
    registry = Registry()
    registry.register("one", PixelPlugin())
    with pytest.raises(ZooError, match="'one' and 'two' both provide the encoder 'pixels'"):
        registry.register("two", PixelPlugin())


def test_a_broken_plugin_is_reported_and_the_rest_work(monkeypatch):
    misspelt = SimpleNamespace(analogyzoo_componentz=hookimpl(lambda: []))
    points = [
        EntryPoint("absent", "no_such_module", "analogyzoo"),
        SimpleNamespace(name="misspelt", load=lambda: misspelt),
        *entry_points(group="analogyzoo"),
    ]
    monkeypatch.setattr("analogyzoo.recipe.registry.entry_points", lambda group: points)
    registry = Registry.discover()
    absent, typo = registry.failures()
    assert "no_such_module" in absent and "analogyzoo_componentz" in typo
    assert load_recipe("drnet", registry=registry).encoder.name == "dual-stream"


def test_listing_and_checking_recipes_import_nothing_heavy():
    code = (
        "import sys, analogyzoo, analogyzoo.cli; analogyzoo.load_recipe('drnet');"
        "print({'torch', 'timm', 'datasets', 'accelerate', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


class Place(SolverOptions):
    implementation = f"{__name__}:PlaceSolver"

    name: str = "place"
    taken: int = 0


class PlaceSolver(Solver):
    def answer(self, puzzles):
        return np.eye(puzzles.task.choices)[[self.options.taken] * len(puzzles.panels)]


def test_an_outside_solver_is_scored_by_its_name_or_a_file_of_options(tmp_path):
    registry = Registry.discover()
    registry.register("mine", SimpleNamespace(analogyzoo_components=hookimpl(lambda: [Place])))
    (tmp_path / "second.yaml").write_text("name: place\ntaken: 1")
    benchmark = write_custom(tmp_path / "data")
    board = build_leaderboard(["place", tmp_path / "second.yaml"], benchmarks=[benchmark], registry=registry)
    accuracies = {row.name: row.cells[0].accuracy for row in board.rows}
    assert (accuracies["place"], accuracies["place taken=1"]) == (0.5, 0.25)
