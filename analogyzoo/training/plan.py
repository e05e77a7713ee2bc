"""A run's durations in steps, and its learning-rate schedule."""

import math
from typing import NamedTuple

from analogyzoo.recipe.training import Schedule, Train, in_steps


class Plan(NamedTuple):
    steps: int
    validate_every: int
    checkpoint_every: int
    decay_every: int
    schedule: Schedule

    @classmethod
    def of(cls, train: Train, epoch: int) -> "Plan":
        """`epoch` is the number of steps in one."""
        durations = train.steps, train.validate_every or train.steps, train.checkpoint_every, train.schedule.every
        steps, validate_every, checkpoint_every, decay_every = (in_steps(each, epoch) for each in durations)
        return cls(steps, validate_every, checkpoint_every, decay_every, train.schedule)

    def rate_factor(self, step: int) -> float:
        """The share of the peak learning rate for the update that follows `step` earlier ones."""
        warmup = int(self.schedule.warmup * self.steps)
        if step < warmup:
            return (step + 1) / warmup
        decayed = (step - warmup) // self.decay_every * self.decay_every
        progress = decayed / (self.steps - warmup)
        match self.schedule.decay:
            case "none":
                return 1.0
            case "linear":
                return 1 - progress
            case "cosine":
                return (1 + math.cos(math.pi * progress)) / 2
