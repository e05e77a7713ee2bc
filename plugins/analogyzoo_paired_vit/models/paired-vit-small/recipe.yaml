benchmark:
  name: kiva-synth
  mix: []
  weight: 1.0
  disturb: []
  seed: 0
  train_size:
  validation_size: 861
  test_size: 1376
  concepts:
  - challenge
  - kiva
  - kiva
  - kiva-adults
  - kiva-adults
  - kiva-adults
  count_columns:
  - 3
  - 3
  - 4
  wrong_choices: faithful
  no_change: 0.0625
  rough: 0.25
  min_asymmetry: 0.05
  objects:
  held_out: []
encoder:
  name: paired-vit
  backbone: vit_tiny_patch16_224
  pretrained: true
  size: 144
  resize: bilinear
  normalization: weights
  depth: 6
  segment_std: 0.02
  skip_blank: true
reasoner:
  name: cosine
  width: 256
  dropout: 0.0
loss:
- name: cross-entropy
  weight: 1.0
  temperature: 0.1
- name: auxiliary
  weight: 1.0
  heads:
  - label: copies
    weight: 1.0
    source:
    groups: 1
    at:
  - label: tint
    weight: 1.0
    source:
    groups: 1
    at:
  - label: stretch
    weight: 1.0
    source: features
    groups: 1
    at:
  - label: pose
    weight: 1.0
    source: features
    groups: 1
    at:
score_columns: false
train:
  steps: 6500
  batch_size: 16
  accumulation: 1
  epoch_size: 42000
  seed: 0
  optimizer:
    name: muon
    lr: 0.002
    betas:
    - 0.9
    - 0.999
    weight_decay: 0.01
    clip_norm: 1.0
    groups:
    - part: encoder
      lr: 0.0005
      weight_decay:
  schedule:
    decay: linear
    warmup: 0.02
    every: 1
  augment:
    flip_horizontal: 0.0
    flip_vertical: 0.0
    shuffle_choices: false
    disturb: {}
  validate_every: 500
  validation_limit:
  patience:
  checkpoint_every: 100
  start_from:
  reuse: []
  freeze: []
  fraction: 1.0
  precision: auto
  workers:
  compile: false
  trackers: []
