"""A run's durations in steps, and its learning-rate schedule."""

import math
from typing import NamedTuple

from analogyzoo.recipe.training import Schedule, Train, in_steps


class Plan(NamedTuple):
    steps: int
    validate_every: int
    checkpoint_every: int
    decay_every: int
    restarts: list[int]
    schedule: Schedule

    @classmethod
    def of(cls, train: Train, epoch: int) -> Plan:
        """`epoch` is the number of steps in one."""
        durations = train.steps, train.validate_every or train.steps, train.checkpoint_every, train.schedule.every
        steps, validate_every, checkpoint_every, decay_every = (in_steps(each, epoch) for each in durations)
        restarts = [in_steps(each, epoch) for each in train.schedule.restarts]
        return cls(steps, validate_every, checkpoint_every, decay_every, restarts, train.schedule)

    def rate_factor(self, step: int) -> float:
        """The share of the peak learning rate for the update that follows `step` earlier ones."""
        start = max(each for each in (0, *self.restarts) if each <= step)
        end = min([self.steps, *(each for each in self.restarts if each > step)])
        return self._within_cycle(step - start, end - start)

    def _within_cycle(self, step: int, length: int) -> float:
        warmup = int(self.schedule.warmup * length)
        if step < warmup:
            return (step + 1) / warmup
        decayed = (step - warmup) // self.decay_every * self.decay_every
        progress = decayed / (length - warmup)
        match self.schedule.decay:
            case "none":
                return 1.0
            case "linear":
                return 1 - progress
            case "cosine":
                return (1 + math.cos(math.pi * progress)) / 2
