# The paired ViT on half of a pretrained ViT-Tiny, to train on a laptop from generated trials.
extends: paired-vit
benchmark: {name: kiva-synth, concepts: [kiva], count_columns: [4], validation_size: 350}
encoder: {backbone: vit_tiny_patch16_224, size: 96, depth: 6}
reasoner: {width: 256, dropout: 0}
loss: {name: cross-entropy, temperature: 0.1}
train:
  steps: 1200
  validate_every: 300
  checkpoint_every: 100
  batch_size: 16
  accumulation: 1
  optimizer: {lr: 1e-3, clip_norm: 1, groups: [{part: encoder, lr: 2e-4}]}
  schedule: {warmup: 0.05, every: 1}
