benchmark:
  name: raven-synth
  mix: []
  weight: 1.0
  seed: 0
  train_size:
  validation_size: 7
  test_size: 1400
  layouts:
  - Center
  - 2x2Grid
  - 3x3Grid
  - L-R
  - U-D
  - O-IC
  - O-IG
  wrong_choices: i-raven
  held_out: []
  seen_rule: constant
encoder:
  name: dual-stream
  first:
    name: cnn
    size: 48
    channels: 1
    resize: bilinear
    blocks:
    - - 16
      - 32
    - - 32
      - 16
    kernel: 5
    activation: relu
    dropout: 0.0
  second:
    name: vit
    size: 48
    channels: 1
    resize: bilinear
    patch: 16
    width: 144
    depth: 1
    heads: 4
    mlp_ratio: 2
  fusion: lin
reasoner:
  name: rule-extractor
  blocks:
  - - 32
    - 32
  - - 32
    - 32
  kernel: 3
  activation: relu
  dropout: 0.0
  pooled: 12
  classifier:
  - 128
  - 64
  classifier_dropout: 0.0
loss:
  name: cross-entropy
  weight: 1.0
  temperature: 1.0
score_columns: false
train:
  steps: 20
  batch_size: 8
  accumulation: 1
  seed: 0
  optimizer:
    name: muon
    lr: 0.003
    betas:
    - 0.9
    - 0.999
    weight_decay: 0.01
    clip_norm:
    groups: []
  schedule:
    decay: linear
    warmup: 0.03
    every: 1
  augment:
    flip_horizontal: 0.3
    flip_vertical: 0.3
    shuffle_choices: true
  validate_every: 500
  validation_limit:
  patience:
  checkpoint_every: 250
  start_from:
  freeze: []
  fraction: 1.0
  precision: auto
  workers:
  compile: false
  trackers: []
