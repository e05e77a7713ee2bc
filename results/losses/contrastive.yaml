# The paired ViT on a third of a pretrained ViT-Tiny, with answers only.
extends: paired-vit-small
benchmark: kiva-synth
encoder: {size: 64, depth: 4}
loss: contrastive
train: {steps: 1250, validate_every: 1250}
