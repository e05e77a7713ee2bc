"""A model together with its losses: all that training changes."""

from typing import Self

import torch
from torch import Tensor, nn

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.progress import console
from analogyzoo.data import Batch
from analogyzoo.models.folder import WEIGHTS, ModelFolder
from analogyzoo.nn import ModelSpec
from analogyzoo.nn.model import Model
from analogyzoo.nn.weights import below, read_tensors
from analogyzoo.recipe import Recipe


class Learner(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.model = Model(recipe)
        spec = ModelSpec(self.model.grid, self.model.encoder.output, self.model.reasoner.relation_width, recipe.labels)
        self.losses = nn.ModuleList(options.build(spec) for options in recipe.loss)
        self.weights = [options.weight for options in recipe.loss]
        self.frozen = [self.part(name, "train.freeze") for name in recipe.train.freeze]
        for part in self.frozen:
            part.requires_grad_(False)
        if not any(parameter.requires_grad for parameter in self.model.parameters()):
            raise ZooError("train.freeze: the model has nothing left to train.")

    def forward(self, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """The weighted loss, and the scores `[B, K]`."""
        verdict, features = self.model(batch.panels)
        terms = [
            weight * loss(verdict, features, batch) for weight, loss in zip(self.weights, self.losses, strict=True)
        ]
        return torch.stack([term.float() for term in terms]).sum(), verdict.scores.detach()

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for part in self.frozen:
            if isinstance(part, nn.Module):
                part.eval()  # so that its batch statistics stay as they are, too
        return self

    def part(self, name: str, key: str) -> nn.Module | nn.Parameter:
        """The module or parameter with a dotted name such as `encoder.backbone`; `key` is where it was asked for."""
        parts: dict[str, nn.Module | nn.Parameter] = {"loss": self.losses}
        parts |= dict(self.model.named_modules()) | dict(self.model.named_parameters())
        if name not in parts:
            raise ZooError(f"{key}: {unknown('part', name, parts)}")
        return parts[name]

    def start_from(self, folder: ModelFolder) -> None:
        """Take the encoder's and the reasoner's weights from a saved model, each if its shapes are the same."""
        saved, fresh = read_tensors(folder.path / WEIGHTS)[0], []
        for name, module in self.model.named_children():
            tensors = below(name, saved)
            if _shapes(tensors) == _shapes(module.state_dict()):
                module.load_state_dict(tensors)
            else:
                fresh.append(name)
        if "encoder" in fresh:
            raise ZooError(
                f"train.start_from: '{folder.name}' has another encoder than this recipe. "
                f"Extend its own recipe, {folder.path / 'recipe.yaml'}."
            )
        if fresh:
            console.print(f"The reasoner differs from that of '{folder.name}', and starts afresh.")


def _shapes(tensors: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
