"""How scores become an accuracy with an interval.

A cached leaderboard needs these, and importing `scipy.stats` would take longer than all the rest of it.
"""

from collections.abc import Sequence
from math import comb, erfc, sqrt

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError

Z_95 = 1.959964
EXACT_UP_TO = 1000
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
    return best[np.arange(len(answers)), answers] / best.sum(axis=1).clip(min=1)


def lead_over_chance(accuracy: float, chance: float) -> float:
    """0 for guessing and 1 for no mistake, so that benchmarks with other numbers of choices can be averaged."""
    return (accuracy - chance) / (1 - chance)


def wilson_interval(accuracy: float, count: int, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval, by default at 95%."""
    spread = z**2 / count
    centre = (accuracy + spread / 2) / (1 + spread)
    half = z * sqrt(accuracy * (1 - accuracy) / count + spread / (4 * count)) / (1 + spread)
    return max(0.0, min(accuracy, centre - half)), min(1.0, max(accuracy, centre + half))


def paired_p_value(differences: Sequence[float]) -> float:
    """Two-sided, for two models' differences in credit on the same puzzles. Without ties it is McNemar's exact test."""
    gaps = [gap for gap in differences if abs(gap) > 1e-9]
    if len(gaps) <= EXACT_UP_TO and len({round(abs(gap), 9) for gap in gaps}) <= 1:
        wins = sum(gap > 0 for gap in gaps)
        fewer = min(wins, len(gaps) - wins)
        return min(1.0, 2 * sum(comb(len(gaps), count) for count in range(fewer + 1)) / 2 ** len(gaps))
    return erfc(abs(sum(gaps)) / sqrt(2 * sum(gap**2 for gap in gaps)))


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """At 95%, for the mean of such differences (Agresti and Min 2005). It has a width even where two models agree."""
    count = len(differences) + 2  # half a puzzle more for each of the four ways that two models can fare
    mean = sum(differences) / count
    mean_square = (sum(gap**2 for gap in differences) + 1) / count
    half = Z_95 * sqrt((mean_square - mean**2) / count)
    return max(-1.0, mean - half), min(1.0, mean + half)


def distances(choices: Array) -> Array:
    """uint8 `[B, K, ...]` to `[B, K, K]`: the summed difference in pixels between each two choices."""
    flat = choices.reshape(*choices.shape[:2], -1)
    upper = np.zeros((len(flat), flat.shape[1], flat.shape[1]))
    for place in range(flat.shape[1] - 1):
        own = flat[:, place, None]
        later = flat[:, place + 1 :]
        upper[:, place, place + 1 :] = (np.maximum(own, later) - np.minimum(own, later)).sum(axis=2, dtype=np.uint32)
    return upper + upper.transpose(0, 2, 1)


def blind_vote(choices: Array) -> Array:
    """Scores `[B, K]` that favour the choice whose pixels are the nearest to the other choices'."""
    return -distances(choices).sum(axis=2)
