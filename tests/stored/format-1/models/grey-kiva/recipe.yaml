benchmark:
  name: kiva-synth
  mix: []
  weight: 1.0
  seed: 0
  train_size:
  validation_size: 8
  test_size: 28
  concepts:
  - challenge
  count_columns:
  - 3
  wrong_choices: faithful
  no_change: 0.0625
  rough: 0.0
  min_asymmetry: 0.15
  objects:
encoder:
  name: dual-stream
  first:
    name: resnet
    size: 16
    channels: 1
    resize: bilinear
    stages:
    - - 4
      - 1
    - - 8
      - 1
    kernel: 3
  second:
    name: patch-cnn
    size: 32
    channels: 1
    resize: bilinear
    patch: 16
    filters: 4
    width: 16
  fusion: aut-l2
reasoner:
  name: rule-extractor
  blocks:
  - - 4
    - 4
  - - 4
    - 4
  kernel: 3
  activation: relu
  dropout: 0.1
  pooled: 4
  classifier:
  - 8
  classifier_dropout: 0.5
loss:
  name: cross-entropy
  weight: 1.0
  temperature: 1.0
score_columns: false
train:
  steps: 4
  batch_size: 4
  accumulation: 1
  seed: 0
  optimizer:
    name: adam
    lr: 0.0003
    betas:
    - 0.9
    - 0.999
    weight_decay: 1e-06
    clip_norm:
    groups: []
  schedule:
    decay: none
    warmup: 0.0
    every: 1
  augment:
    flip_horizontal: 0.3
    flip_vertical: 0.3
    shuffle_choices: true
  validate_every: 2
  validation_limit:
  patience: 20
  checkpoint_every: 2
  start_from:
  freeze: []
  fraction: 1.0
  precision: fp32
  workers:
  compile: false
  trackers: []
