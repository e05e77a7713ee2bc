"""Losses on the answers. The negatives are a puzzle's wrong choices, and for InfoNCE other puzzles' choices too."""

import torch
import torch.nn.functional as F
from torch import Tensor

from analogyzoo.data import Batch
from analogyzoo.nn import Features, Loss, ModelSpec, Verdict
from analogyzoo_losses import BinaryCrossEntropy, Contrastive, CrossEntropy, InfoNce, Triplet


class _Plain[T](Loss):
    def __init__(self, options: T, model: ModelSpec) -> None:
        super().__init__()
        self.options = options


def _shortfalls(scores: Tensor, answers: Tensor, margin: float) -> Tensor:
    """`[B]`: by how much the right choice's lead falls short of `margin`, summed over the wrong ones."""
    right = answers.unsqueeze(1)
    return F.relu(margin - scores.gather(1, right) + scores).scatter(1, right, 0).sum(1)


class ContrastiveLoss(_Plain[Contrastive]):
    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        total = _shortfalls(verdict.scores.float(), batch.answers, self.options.margin).mean()
        return total if self.options.sum_negatives else total / (verdict.scores.shape[1] - 1)


class TripletLoss(_Plain[Triplet]):
    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        assert verdict.relations is not None and verdict.context is not None
        distances = (verdict.relations.float() - verdict.context.unsqueeze(1)).norm(dim=2)  # [B, K]
        return _shortfalls(-distances, batch.answers, self.options.margin).mean() / (distances.shape[1] - 1)


class CrossEntropyLoss(_Plain[CrossEntropy]):
    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        return F.cross_entropy(verdict.scores.float() / self.options.temperature, batch.answers)


class BinaryCrossEntropyLoss(_Plain[BinaryCrossEntropy]):
    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        logits = verdict.scores.float() / self.options.temperature
        return F.binary_cross_entropy_with_logits(logits, F.one_hot(batch.answers, logits.shape[1]).float())


class InfoNceLoss(_Plain[InfoNce]):
    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        assert verdict.relations is not None and verdict.context is not None
        puzzles, choices = verdict.scores.shape
        relations = verdict.relations.float().flatten(0, 1)  # [B * K, D]
        # Autocast would round a matrix product to half precision, and the temperature would magnify the error.
        cosines = F.cosine_similarity(verdict.context.float().unsqueeze(1), relations, dim=2)  # [B, B * K]
        first_choices = choices * torch.arange(puzzles, device=cosines.device)
        return F.cross_entropy(cosines / self.options.temperature, first_choices + batch.answers)
