# DCNet: DRNet with a ResNet in place of its ViT.
extends: drnet
encoder: {second: resnet}
# DRNet's 256 puzzles in one pass would need about 105 GB.
train: {batch_size: 32, accumulation: 8}
