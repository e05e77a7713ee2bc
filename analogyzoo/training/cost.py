"""What training costs, in arithmetic. Unlike its time, that is the same on every machine."""

import torch

from analogyzoo.nn.flops import count_gflops
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.registry import Registry
from analogyzoo.training.learner import Learner
from analogyzoo.training.stream import Stream

PASSES = 3
"""A backward pass counts as two forward passes."""
SAMPLE = 8
"""So many puzzles are counted for each benchmark of the mix."""


def training_gflops(recipe: Recipe, registry: Registry | None = None) -> float:
    """For an average puzzle of the recipe's own, with its losses and without its optimiser."""
    count = SAMPLE * len(recipe.sources)
    recipe = load_recipe(recipe, {"train.batch_size": count, "train.seed": 0}, registry).settled()
    learner = Learner(recipe).eval()
    formats = {grid: network.encoder.format for grid, network in learner.model.networks.items()}
    splits = [source.build().split("train", formats[source.task.grid], count) for source in recipe.sources]
    batches = [batch.map(torch.from_numpy) for batch in Stream(splits, recipe)[0]]
    return PASSES * count_gflops(lambda: learner(batches)) / count
