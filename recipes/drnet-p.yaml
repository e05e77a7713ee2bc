# DRNet-P: DRNet with a patch-based CNN in place of its ViT.
extends: drnet
encoder: {second: patch-cnn}
