"""Walks the registry, so that a new component is tested by existing."""

from functools import cache
from itertools import product

import pytest
import torch
from torch.utils.data import default_convert

from analogyzoo import ZooError
from analogyzoo.nn.cells import transposed
from analogyzoo.nn.model import Model
from analogyzoo.training.learner import Learner
from analogyzoo.training.optimizer import build_optimizer
from support import ENCODERS, LOSSES, REASONERS, generator, tiny, tiny_recipe

BENCHMARKS = ["kiva-synth", "raven-synth"]


@cache
def batch_of(benchmark, format):
    source = generator(benchmark)
    return default_convert(source.split("train", format).batch([1, 6], list(source.options.labels)))


def combined(benchmark, encoder, reasoner, losses=("cross-entropy",), **changes):
    # A margin that random weights cannot already meet.
    losses = [{"name": loss, "margin": 99} if loss in ("contrastive", "triplet") else loss for loss in losses]
    parts = {"encoder": tiny(encoder, "encoder"), "reasoner": tiny(reasoner), "loss": losses}
    return tiny_recipe(parts | {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0}} | changes, benchmark)


def test_the_public_names_are_registered():
    assert {"paired-vit", "dual-stream", "cnn", "vit", "timm"} <= set(ENCODERS)
    assert {"cosine", "rule-extractor", "context-blind"} <= set(REASONERS)
    assert {"contrastive", "triplet", "cross-entropy", "binary-cross-entropy", "auxiliary"} <= set(LOSSES)


@pytest.mark.parametrize(("benchmark", "encoder", "reasoner"), list(product(BENCHMARKS, ENCODERS, REASONERS)))
def test_every_combination_trains_a_step_with_every_loss_or_is_refused(benchmark, encoder, reasoner):
    if reasoner == "context-blind" and encoder in ("paired-vit", "pair-geometry"):
        with pytest.raises(ZooError, match=reasoner):
            combined(benchmark, encoder, reasoner)
        return
    unusable = () if reasoner == "cosine" else ("triplet", "info-nce")
    recipe = combined(benchmark, encoder, reasoner, [loss for loss in LOSSES if loss not in unusable])
    torch.manual_seed(0)
    learner = Learner(recipe)
    batch, optimizer = batch_of(benchmark, learner.model.encoder.format), build_optimizer(learner, recipe.train)
    verdict, features = learner.model(batch.panels)
    assert verdict.scores.shape == (2, recipe.benchmark.task.choices)
    values = [loss(verdict, features, batch) for loss in learner.losses.values()]
    for value in values:  # each loss by itself moves the model
        pulls = torch.autograd.grad(value, [verdict.scores, verdict.relations], retain_graph=True, allow_unused=True)
        assert value.isfinite() and any(pull is not None and pull.any() for pull in pulls)
    before = [parameter.clone() for parameter in learner.model.encoder.parameters()]
    sum(values).backward()
    optimizer.step()
    assert not all(map(torch.equal, before, learner.model.encoder.parameters(), strict=True))
    # A parameter without a gradient would stop multi-process training.
    assert [name for name, p in learner.named_parameters() if p.requires_grad and p.grad is None] == []


@pytest.mark.parametrize(
    ("losses", "message"),
    [(["triplet"], "gives none"), (["info-nce"], "gives none"), (["auxiliary"], "alone"), (["side-heads"], "alone")],
)
def test_losses_that_mean_nothing_are_refused(losses, message):
    with pytest.raises(ZooError, match=message):
        combined("raven-synth", "cnn", "rule-extractor", losses)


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
