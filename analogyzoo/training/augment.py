"""Augmentation of a batch of uint8 puzzles, with their labels kept true."""

import cv2
import numpy as np

from analogyzoo.base.task import Label
from analogyzoo.data import Array, Batch
from analogyzoo.data.disturbances import disturb
from analogyzoo.recipe import Augment

FLIPS = 2
STRONGEST = 1.25
"""A disturbance in training goes a little past the one that a benchmark applies."""


def draws_needed(choices: int) -> int:
    """The random numbers for one puzzle: one for each flip, and one for each choice."""
    return FLIPS + choices


def augment(batch: Batch[Array], draws: Array, options: Augment, labels: dict[str, Label]) -> Batch[Array]:
    """`draws` is `[B, draws_needed(K) or more]`, uniform in [0, 1). The batch's arrays may be changed in place."""
    panels = batch.panels
    for puzzle in np.flatnonzero(draws[:, 0] < options.flip_horizontal):
        lines = panels[puzzle].reshape(-1, panels.shape[-1])  # NumPy reverses bytes far more slowly
        panels[puzzle] = cv2.flip(lines, 1).reshape(panels.shape[1:])
    for puzzle in np.flatnonzero(draws[:, 1] < options.flip_vertical):
        panels[puzzle] = panels[puzzle, ..., ::-1, :]
    for puzzle, own in zip(panels, draws, strict=True) if options.disturb else ():
        random = np.random.default_rng(own.view(np.uint64))
        strengths = {
            name: random.uniform(0, STRONGEST)
            for name, share in sorted(options.disturb.items())
            if random.random() < share
        }
        disturb(puzzle, strengths, random)
    if not options.shuffle_choices:
        return batch
    count = batch.task.choices
    order = draws[:, FLIPS : FLIPS + count].argsort(axis=1)  # [B, K]: where each new choice comes from
    puzzles = np.arange(len(order))[:, None]
    per_choice = [values for name, values in batch.labels.items() if labels[name].axis != "puzzle"]
    for values in (panels, *per_choice):
        choices = values[:, -count:]
        choices[:] = choices[puzzles, order]
    return batch._replace(answers=(order == batch.answers[:, None]).argmax(axis=1))
