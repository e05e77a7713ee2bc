"""DRNet's reasoner: each choice completes the grid, whose cells become the channels of one long signal."""

from itertools import pairwise

import torch
from torch import nn

from analogyzoo.nn import Features, FeatureSpec, Reasoner, Verdict, filled_grids, per_cell
from analogyzoo.plugin import ZooError
from analogyzoo_drnet import RuleExtractor
from analogyzoo_drnet.blocks import ResidualBlock


class RuleExtractorReasoner(Reasoner):
    def __init__(self, options: RuleExtractor, features: FeatureSpec) -> None:
        super().__init__()
        if features.width < (shortest := 4 ** (len(options.blocks) - 1)):
            raise ZooError(f"reasoner.blocks: these need at least {shortest} features, not {features.width}.")
        self.extractor = nn.Sequential()
        width = features.grid.context + 1
        for hidden, after in options.blocks:
            if len(self.extractor):
                self.extractor.append(nn.MaxPool2d((1, 6), stride=(1, 4), padding=(0, 1)))
            self.extractor.append(ResidualBlock((width, hidden, after), options, over_images=False))
            width = after
        self.extractor.extend([nn.AdaptiveAvgPool2d((1, options.pooled)), nn.Flatten()])
        self.extractor.to(memory_format=torch.channels_last)
        self.relation_width = width * options.pooled

        widths = [self.relation_width, *options.classifier]
        self.classifier = nn.Sequential()
        for before, after in pairwise(widths):
            drop = nn.Dropout(options.classifier_dropout)
            self.classifier.extend([nn.Linear(before, after), nn.ELU(), nn.BatchNorm1d(after), drop])
        self.classifier.append(nn.Linear(widths[-1], 1))

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to scores `[B, K]`, with the rule representations as relations."""
        signals = filled_grids(features.vectors(), features.grid).unsqueeze(3)  # [B, K, N + 1, 1, D]
        rules = per_cell(self.extractor, signals)  # [B, K, relation_width]
        return Verdict(per_cell(self.classifier, rules).squeeze(2), relations=rules)
