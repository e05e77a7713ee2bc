# The paired ViT's backbone on each panel alone, with f(B) - f(A) as the relation.
extends: paired-vit
encoder: {name: timm, backbone: vit_small_patch16_224}
