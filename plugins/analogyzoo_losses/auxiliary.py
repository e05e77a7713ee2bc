"""Learning from whatever labels a benchmark declares."""

from math import prod

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.data import Batch
from analogyzoo.nn import Features, Loss, ModelSpec, Verdict, complete_rows
from analogyzoo.plugin import Grid, ZooError
from analogyzoo_losses import Auxiliary, Head

NEAR = 0.03
"""Codes at a squared distance below this count as the same."""


class ReadOut(nn.Module):
    def __init__(self, head: Head, model: ModelSpec) -> None:
        super().__init__()
        self.head = head
        self.label = model.labels[head.label]
        self.parts = nn.Buffer(torch.tensor(head.at or [], dtype=torch.long), persistent=False)
        grid = model.features.grid
        axis = self.label.axis
        default = "relations" if axis != "panel" and model.relation_width else "features"
        self.from_relations = (head.source or default) == "relations"
        shapes = model.features.shapes
        if head.map and head.map not in shapes:
            raise ZooError(f"loss.heads: the encoder has no map '{head.map}', only {', '.join(shapes)}.")
        feature_width = prod(shapes[head.map]) if head.map else model.features.width
        width = model.relation_width if self.from_relations else feature_width
        if width is None or width % head.groups:
            raise ZooError(f"loss.heads: '{head.label}' needs a source that divides into {head.groups} groups.")
        # A row encoder's cell answers for all its panels; a panel encoder's cells answer for a row together.
        self.panels_per_cell = model.grid.columns // grid.columns if axis == "panel" else 1
        cells = grid.columns if axis == "row" and not self.from_relations else 1
        fields = 1 if head.at else self.label.fields
        inputs = cells * (width // head.groups if head.at else width)
        self.linear = nn.Linear(inputs, fields * self.panels_per_cell * self.label.size)
        self.grid: Grid = model.grid

    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        vectors, targets = self._aligned(verdict, features, batch)
        if self.head.at:
            vectors = vectors.unflatten(3, (self.head.groups, -1)).index_select(3, self.parts).transpose(2, 3)
        vectors = vectors.flatten(3 if self.head.at else 2)
        # [B, n, fields, panels, 1 or size]
        targets = targets.unflatten(3, (self.label.fields, -1)).transpose(2, 3)
        outputs = self.linear(vectors).float().view(*targets.shape[:-1], self.label.size)
        known = targets[..., 0].isfinite()
        error = (self._errors(outputs, targets.nan_to_num()) * known).sum() / known.sum().clamp(min=1)
        return self.head.weight * error

    def _aligned(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """Source vectors `[B, n, cells, D]`, and the label's values `[B, n, panels, numbers]`."""
        targets = batch.labels[self.head.label].unsqueeze(2)
        axis = self.label.axis
        if self.from_relations:
            assert verdict.relations is not None
            relations = verdict.relations.unsqueeze(2)
            if axis == "row":  # relations exist for the last row only
                return relations, targets[:, self.grid.rows - 1 :]
            return relations.take_along_dim(batch.answers.view(-1, 1, 1, 1), dim=1), targets
        cells = features.maps[self.head.map].flatten(2) if self.head.map else features.vectors()
        if axis == "puzzle":
            return cells[:, : features.grid.context].mean(dim=1)[:, None, None], targets
        if axis == "row":
            return complete_rows(cells, features.grid), targets
        if self.panels_per_cell > 1:
            targets = complete_rows(targets[:, :, 0], self.grid)
        return cells.unsqueeze(2), targets

    def _errors(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """`[..., size]` to one loss for each field."""
        match self.label.kind:
            case "class":
                return -outputs.log_softmax(-1).gather(-1, targets.long()).squeeze(-1)
            case "identity":
                return _identity_errors(outputs, targets[..., 0])
            case "shares":
                return F.kl_div(outputs.log_softmax(-1), targets, reduction="none").sum(-1)
            case "flags":
                return F.binary_cross_entropy_with_logits(outputs, targets, reduction="none").sum(-1)
            case "values":
                return F.smooth_l1_loss(outputs, targets, reduction="none", beta=0.1).sum(-1)


def _identity_errors(codes: Tensor, identities: Tensor) -> Tensor:
    """For each of `[B, n, ..., size]`, how badly its distances to the puzzle's others tell which of them are alike."""
    codes = codes.movedim(1, -2)
    identities = identities.movedim(1, -1)
    squares = codes.square().sum(dim=-1)
    distances = (squares[..., :, None] + squares[..., None, :] - 2 * codes @ codes.mT).clamp(min=0)
    alike = (identities[..., :, None] == identities[..., None, :]).float()
    errors = F.binary_cross_entropy_with_logits(-2 * (distances + NEAR).log(), alike, reduction="none")
    return errors.mean(dim=-1).movedim(-1, 1)


class AuxiliaryLoss(Loss):
    def __init__(self, options: Auxiliary, model: ModelSpec) -> None:
        super().__init__()
        heads = [head for head in options.heads_for(model.labels) if head.label in model.labels]
        self.read_outs = nn.ModuleList(ReadOut(head, model) for head in heads)

    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        return torch.stack([read_out(verdict, features, batch) for read_out in self.read_outs]).sum()
