# The paired ViT on DINOv3, with its rotary positions. Those weights have their own licence.
extends: paired-vit
encoder: {backbone: vit_small_patch16_dinov3}
