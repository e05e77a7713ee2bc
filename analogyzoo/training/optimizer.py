"""The optimiser, its parameter groups, and the learning-rate schedule."""

import math
from typing import Any

import torch
from torch import nn

from analogyzoo.recipe import Train
from analogyzoo.training.learner import Learner
from analogyzoo.training.muon import Muon


def build_optimizer(learner: Learner, train: Train) -> torch.optim.Optimizer:
    options = train.optimizer
    owners = dict.fromkeys(learner.parameters(), 0)
    settings: list[dict[str, Any]] = [{"lr": options.lr}]
    for group in options.groups:  # where groups overlap, the later one wins
        part = learner.part(group.part, "train.optimizer.groups")
        owners |= dict.fromkeys(part.parameters() if isinstance(part, nn.Module) else [part], len(settings))
        settings.append({"lr": options.lr} | group.model_dump(exclude={"part"}, exclude_none=True))
    groups = [
        {"params": members, "peak_lr": setting["lr"], **setting}
        for index, setting in enumerate(settings)
        if (members := [tensor for tensor, owner in owners.items() if owner == index and tensor.requires_grad])
    ]
    common: dict[str, Any] = {"betas": tuple(options.betas), "weight_decay": options.weight_decay}
    if options.name == "muon":  # not fused, or a float16 run would leave unscaling to it
        return Muon(groups, foreach=True, **common)
    return {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[options.name](groups, fused=True, **common)


def rate_factor(step: int, train: Train) -> float:
    """The share of the peak learning rate for the update that follows `step` earlier ones."""
    schedule = train.schedule
    warmup = int(schedule.warmup * train.steps)
    if step < warmup:
        return (step + 1) / warmup
    progress = (step - warmup) // schedule.every * schedule.every / (train.steps - warmup)
    return {"none": 1.0, "linear": 1 - progress, "cosine": (1 + math.cos(math.pi * progress)) / 2}[schedule.decay]
