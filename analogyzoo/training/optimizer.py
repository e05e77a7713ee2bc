"""The optimiser and its parameter groups."""

from typing import Any

import torch

from analogyzoo.recipe import Train
from analogyzoo.training.learner import Learner, parameters_of
from analogyzoo.training.muon import Muon


def build_optimizer(learner: Learner, train: Train) -> torch.optim.Optimizer:
    options = train.optimizer
    owners = dict.fromkeys(learner.parameters(), 0)
    settings: list[dict[str, Any]] = [{"lr": options.lr}]
    for group in options.groups:  # where groups overlap, the later one wins
        parts = learner.parts(group.part, "train.optimizer.groups")
        owners |= dict.fromkeys(parameters_of(parts), len(settings))
        settings.append({"lr": options.lr} | group.model_dump(exclude={"part"}, exclude_none=True))
    groups = []
    for index, setting in enumerate(settings):
        members = [parameter for parameter, owner in owners.items() if owner == index and parameter.requires_grad]
        if members:
            groups.append({"params": members, "peak_lr": setting["lr"], **setting})
    common: dict[str, Any] = {"betas": tuple(options.betas), "weight_decay": options.weight_decay}
    if options.name == "muon":  # not fused, or a float16 run would leave unscaling to it
        return Muon(groups, foreach=True, **common)
    return {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[options.name](groups, fused=True, **common)
