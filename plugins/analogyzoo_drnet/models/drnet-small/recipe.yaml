benchmark:
  name: raven-synth
  mix:
  - name: raven-synth
    mix: []
    weight: 0.6
    disturb: []
    seed: 0
    train_size:
    validation_size: 1400
    test_size: 1400
    layouts:
    - 2x2Grid
    - 3x3Grid
    - 3x3Grid
    - O-IG
    - O-IG
    wrong_choices: i-raven
    held_out: []
    seen_rule: constant
  weight: 1.0
  disturb: []
  seed: 0
  train_size:
  validation_size: 1400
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
    size: 80
    channels: 1
    resize: bilinear
    blocks:
    - - 12
      - 32
    - - 48
      - 16
    kernel: 3
    activation: relu
    dropout: 0.0
  second:
    name: vit
    size: 80
    channels: 1
    resize: bilinear
    patch: 20
    width: 64
    depth: 2
    heads: 2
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
- name: cross-entropy
  weight: 1.0
  temperature: 1.0
- name: auxiliary
  weight: 1.0
  heads:
  - label: count
    weight: 0.5
    source:
    groups: 1
    at:
  - label: slots
    weight: 0.3
    source:
    groups: 1
    at:
  - label: type
    weight: 1.0
    source:
    groups: 1
    at:
  - label: size
    weight: 1.0
    source:
    groups: 1
    at:
  - label: colour
    weight: 1.0
    source:
    groups: 1
    at:
  - label: rule
    weight: 1.0
    source:
    groups: 1
    at:
  - label: fits
    weight: 3.0
    source:
    groups: 1
    at:
score_columns: false
train:
  steps: 8000
  batch_size: 32
  accumulation: 1
  epoch_size: 42000
  seed: 0
  optimizer:
    name: muon
    lr: 0.006
    betas:
    - 0.9
    - 0.999
    weight_decay: 0.01
    clip_norm:
    groups: []
  schedule:
    decay: linear
    warmup: 0.02
    every: 1
  augment:
    flip_horizontal: 0.0
    flip_vertical: 0.0
    shuffle_choices: false
    disturb: {}
  validate_every: 1000
  validation_limit:
  patience:
  checkpoint_every: 250
  start_from:
  reuse: []
  freeze: []
  fraction: 1.0
  precision: auto
  workers:
  compile: false
  trackers: []
