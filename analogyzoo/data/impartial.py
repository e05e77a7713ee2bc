"""Wrong choices that give nothing away, after I-RAVEN's attribute bisection tree (Hu et al. 2021)."""

from collections.abc import Sequence
from itertools import product
from math import prod
from random import Random


def impartial_choices[T](random: Random, values: Sequence[Sequence[T]], count: int) -> list[tuple[T, ...]]:
    """Up to `count` different combinations of one value for each attribute. The right one comes first.

    `values` has, for each attribute, its right value and then wrong ones. If those were as likely to be right, then
    so is every choice. The attributes are varied in turn, each by as little as will do.
    """
    taken = [1] * len(values)
    for size in range(2, max(map(len, values)) + 1):
        for attribute, own in enumerate(values):
            if len(own) >= size and prod(taken) < count:
                taken[attribute] = size
    right, *wrong = product(*(own[:size] for own, size in zip(values, taken, strict=True)))
    return [right, *random.sample(wrong, min(len(wrong), count - 1))]
