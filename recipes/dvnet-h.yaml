# DVNet-h: DRNet with a second full ViT in place of its CNN.
extends: drnet
encoder: {first: vit}
