benchmark:
  name: kiva-synth
  mix: []
  weight: 1.0
  disturb: []
  seed: 0
  train_size:
  validation_size: 1376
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
  rough: 0.35
  min_asymmetry: 0.05
  objects:
  held_out: []
encoder:
  name: pair-geometry
  size: 192
  windows:
  - 1
  - 3
  - 4
  - 5
  hidden: 192
  find_ink: true
reasoner:
  name: group-rules
  groups: 4
  group_width: 32
  hidden: 128
  code: 64
loss:
- name: cross-entropy
  weight: 1.0
  temperature: 1.0
- name: auxiliary
  weight: 1.0
  heads:
  - label: copies
    weight: 1.0
    source:
    map:
    groups: 4
    at:
    - 0
  - label: tint
    weight: 1.0
    source:
    map:
    groups: 4
    at:
    - 1
  - label: stretch
    weight: 1.0
    source: features
    map:
    groups: 4
    at:
    - 2
  - label: pose
    weight: 1.0
    source: features
    map:
    groups: 4
    at:
    - 3
score_columns: false
train:
  steps: 1500
  batch_size: 48
  accumulation: 1
  epoch_size: 42000
  seed: 0
  optimizer:
    name: muon
    lr: 0.006
    betas:
    - 0.9
    - 0.98
    weight_decay: 0.02
    clip_norm: 2.0
    groups: []
  schedule:
    decay: linear
    warmup: 0.03
    every: 1
  augment:
    flip_horizontal: 0.0
    flip_vertical: 0.0
    shuffle_choices: false
    disturb:
      margin: 0.25
      frame: 0.05
      paper: 0.05
      low-resolution: 0.1
      jpeg: 0.12
  validate_every: 750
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
