# DRNet narrowed to train on a laptop, on generated puzzles of all seven layouts.
extends: drnet
benchmark: {name: raven-synth, validation_size: 700}
encoder:
  first: {size: 48, blocks: [[16, 32], [32, 16]], kernel: 5, dropout: 0}
  second: {size: 48, patch: 16, width: 144, depth: 1, heads: 4, mlp_ratio: 2}
reasoner: {blocks: [[32, 32], [32, 32]], kernel: 3, dropout: 0, pooled: 12, classifier: [128, 64], classifier_dropout: 0}
train:
  steps: 2000
  validate_every: 500
  checkpoint_every: 250
  patience: null
  batch_size: 32
  optimizer: {name: muon, lr: 3e-3, weight_decay: 0.01}
  schedule: {decay: linear, warmup: 0.03}
