# DVNet-s: DRNet with a ViT of one block in place of its CNN.
extends: drnet
encoder: {first: {name: vit, depth: 1}}
