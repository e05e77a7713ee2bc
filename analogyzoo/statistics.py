"""How scores become an accuracy with an interval."""

from math import sqrt

import numpy as np

from analogyzoo.data import Array
from analogyzoo.errors import ZooError

Z_95 = 1.959964
TIE = 1e-6
"""Scores this close, relative to the best, are tied: equal choices differ by float32 rounding in a batch."""


def best_choices(scores: Array) -> Array:
    """bool `[B, K]`: the choices that share the top score."""
    if not np.isfinite(scores).all():
        raise ZooError("the model gave a score that is not a finite number. Its weights may have diverged.")
    top = scores.max(axis=1, keepdims=True)
    return scores >= top - TIE * np.abs(top)


def credit(best: Array, answers: Array) -> Array:
    """`[B]`: 1 for the right choice alone, 1/n for being one of n tied choices, else 0."""
    return best[np.arange(len(answers)), answers] / best.sum(axis=1)


def wilson_interval(accuracy: float, count: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    spread = Z_95**2 / count
    centre = (accuracy + spread / 2) / (1 + spread)
    half = Z_95 * sqrt(accuracy * (1 - accuracy) / count + spread / (4 * count)) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)
