"""Walks the registry, so that a new component is tested by existing."""

from functools import cache
from itertools import product

import pytest
import torch
from torch.utils.data import default_convert

from analogyzoo import ZooError
from analogyzoo.nn.cells import transposed
from analogyzoo.nn.model import Model
from analogyzoo.registry import installed
from analogyzoo.training.learner import Learner
from analogyzoo.training.optimizer import build_optimizer
from support import generator, tiny, tiny_recipe

ENCODERS, REASONERS, LOSSES = (list(installed().components(kind)) for kind in ("encoder", "reasoner", "loss"))
BENCHMARKS = ["kiva-synth", "raven-synth"]


@cache
def batch_of(benchmark, format):
    source = generator(benchmark)
    return default_convert(source.split("train", format).batch([1, 4, 6], list(source.options.labels)))


def combined(benchmark, encoder, reasoner, loss="cross-entropy", **changes):
    losses = ["cross-entropy", loss] if loss == "auxiliary" else loss
    parts = {"encoder": tiny(encoder), "reasoner": tiny(reasoner), "loss": losses}
    return tiny_recipe(parts | {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0}} | changes, benchmark)


def means_nothing(encoder, reasoner, loss):
    blind_to_rows = reasoner == "context-blind" and encoder in ("paired-vit", "pair-geometry")
    return blind_to_rows or (loss == "triplet" and reasoner != "cosine")


def test_the_public_names_are_registered():
    assert {"paired-vit", "dual-stream", "cnn", "vit", "timm"} <= set(ENCODERS)
    assert {"cosine", "rule-extractor"} <= set(REASONERS)
    assert {"contrastive", "triplet", "cross-entropy", "binary-cross-entropy", "auxiliary"} <= set(LOSSES)


@pytest.mark.parametrize(
    ("benchmark", "encoder", "reasoner", "loss"), list(product(BENCHMARKS, ENCODERS, REASONERS, LOSSES))
)
def test_every_combination_trains_a_step_or_is_refused(benchmark, encoder, reasoner, loss):
    if means_nothing(encoder, reasoner, loss):
        with pytest.raises(ZooError, match=reasoner):
            combined(benchmark, encoder, reasoner, loss)
        return
    torch.manual_seed(0)
    recipe = combined(benchmark, encoder, reasoner, loss)
    learner = Learner(recipe)
    optimizer = build_optimizer(learner, recipe.train)
    before = torch.nn.utils.parameters_to_vector(p.contiguous() for p in learner.model.encoder.parameters())
    value, scores = learner(batch_of(benchmark, learner.model.encoder.format))
    value.backward()
    optimizer.step()
    after = torch.nn.utils.parameters_to_vector(p.contiguous() for p in learner.model.encoder.parameters())
    assert scores.shape == (3, recipe.benchmark.task.choices)
    assert value.isfinite() and after.isfinite().all() and not torch.equal(before, after)
    # A parameter without a gradient would stop multi-process training.
    assert [name for name, p in learner.named_parameters() if p.requires_grad and p.grad is None] == []


@pytest.mark.parametrize(("benchmark", "encoder", "reasoner"), list(product(BENCHMARKS, ENCODERS, REASONERS)))
@torch.no_grad()
def test_models_keep_their_declarations(benchmark, encoder, reasoner):
    """Features have the declared shapes, and a score depends on neither other puzzles nor other choices."""
    if means_nothing(encoder, reasoner, None):
        return
    recipe = combined(benchmark, encoder, reasoner)
    model = Model(recipe).eval()
    panels = batch_of(benchmark, model.encoder.format).panels
    verdict, features = model(panels)
    cells = features.grid.context + recipe.benchmark.task.choices
    assert features.grid == model.encoder.output.grid
    assert (features.grid.columns == 1) == recipe.encoder.reads_rows
    assert {name: map.shape for name, map in features.maps.items()} == {
        name: (3, cells, *shape) for name, shape in model.encoder.output.shapes.items()
    }
    assert (verdict.context is not None) == recipe.reasoner.gives_context
    torch.testing.assert_close(model.scores(panels[1:2]), verdict.scores[1:2], atol=1e-4, rtol=1e-4)
    if not recipe.reasoner.compares_choices:
        torch.testing.assert_close(model.scores(panels[:, :-1]), verdict.scores[:, :-1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("encoder", ["cnn", "paired-vit"])
@torch.no_grad()
def test_scoring_columns_adds_the_transposed_puzzle(encoder):
    model = Model(combined("raven-synth", encoder, "cosine", score_columns=True)).eval()
    panels = batch_of("raven-synth", model.encoder.format).panels
    both = model.scores(panels)
    model.score_columns = False
    by_columns = panels[:, [0, 3, 6, 1, 4, 7, 2, 5, *range(8, 16)]]
    assert torch.equal(transposed(panels, model.grid), by_columns)
    torch.testing.assert_close(both, model.scores(panels) + model.scores(by_columns))
