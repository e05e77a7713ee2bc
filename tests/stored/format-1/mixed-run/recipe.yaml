benchmark:
  name: raven-synth
  mix:
  - name: raven-synth
    mix: []
    weight: 1.0
    seed: 0
    train_size: 6
    validation_size: 1400
    test_size: 1400
    layouts:
    - Center
    wrong_choices: i-raven
    held_out: []
    seen_rule: constant
  weight: 1.0
  seed: 0
  train_size:
  validation_size: 8
  test_size: 28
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
    size: 32
    channels: 1
    resize: bilinear
    blocks:
    - - 4
      - 4
    - - 4
      - 8
    kernel: 3
    activation: relu
    dropout: 0.1
  second:
    name: vit
    size: 32
    channels: 1
    resize: bilinear
    patch: 16
    width: 32
    depth: 1
    heads: 2
    mlp_ratio: 4
  fusion: lin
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
- name: cross-entropy
  weight: 1.0
  temperature: 1.0
- name: auxiliary
  weight: 1.0
  heads:
  - label: count
    weight: 1.0
    source:
    groups: 1
    at:
score_columns: false
train:
  steps: 4
  batch_size: 4
  accumulation: 1
  seed: 0
  optimizer:
    name: muon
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
    flip_horizontal: 0.0
    flip_vertical: 0.0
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
