# DCNet: DRNet with a ResNet in place of its ViT.
extends: drnet
encoder: {second: resnet}
