"""A small network that learns to pick the answer from the choices alone."""

import numpy as np
lazy import torch

from analogyzoo.base.statistics import best_choices, credit, distances
from analogyzoo.data import Array
lazy from analogyzoo.nn import mlp

GREYS = 16
STEPS = 200
HIDDEN = 32


def clues(choices: Array) -> Array:
    """uint8 `[B, K, channels, H, W]` to `[B, K, clues]`: each choice's ink, and how far it is from the others."""
    ink = 255 - choices
    pixels = ink.reshape(-1, ink[0, 0].size) // (256 // GREYS)
    greys = np.stack([np.bincount(each, minlength=GREYS)[1:] for each in pixels]).reshape(*ink.shape[:2], -1)
    mass = ink.sum(axis=(3, 4), dtype=np.uint32).astype(float)
    found = [np.log1p(mass), (mass > mass.mean(axis=1, keepdims=True)).astype(float)]
    for apart in (distances(ink), *(np.abs(each[:, :, None] - each[:, None]).sum(axis=3) for each in (greys, mass))):
        ordered = np.sort(apart, axis=2)[:, :, 1:] / (apart.mean(axis=(1, 2), keepdims=True) + 1e-9)
        total = ordered.sum(axis=2, keepdims=True)
        found += [ordered, total - total.min(axis=1, keepdims=True), total == total.min(axis=1, keepdims=True)]
    return np.concatenate(found, axis=2, dtype=np.float32)


def learn_and_score(known: Array, answers: Array, unseen: Array, truth: Array) -> Array:
    """Fit to the clues `known`, and give the credit `[B]` earned on the clues `unseen`."""
    mean = known.mean(axis=(0, 1))
    spread = known.std(axis=(0, 1)) + 1e-6
    train, test = (torch.from_numpy((each - mean) / spread) for each in (known, unseen))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = mlp(train.shape[2], HIDDEN, 1)
    optimizer = torch.optim.AdamW(network.parameters(), lr=0.01, weight_decay=1)
    for _ in range(STEPS):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(network(train).squeeze(2), torch.from_numpy(answers)).backward()
        optimizer.step()
    return credit(best_choices(network(test).squeeze(2).detach().numpy()), truth)
