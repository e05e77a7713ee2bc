benchmark:
  name: raven-synth
  mix: []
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
  name: slot-grids
  size: 48
  grids:
  - rows:
    - 0.5
    columns:
    - 0.5
    side: 1.0
  - rows:
    - 0.25
    - 0.75
    columns:
    - 0.25
    - 0.75
    side: 0.5
  - rows:
    - 0.5
    columns:
    - 0.25
    side: 0.5
  - rows:
    - 0.5
    columns:
    - 0.75
    side: 0.5
  - rows:
    - 0.25
    columns:
    - 0.5
    side: 0.5
  - rows:
    - 0.75
    columns:
    - 0.5
    side: 0.5
  - rows:
    - 0.16
    - 0.5
    - 0.83
    columns:
    - 0.16
    - 0.5
    - 0.83
    side: 0.33
  - rows:
    - 0.5
    columns:
    - 0.5
    side: 0.33
  - rows:
    - 0.42
    - 0.58
    columns:
    - 0.42
    - 0.58
    side: 0.15
  hidden: 8
  code: 8
  looks: 2
reasoner:
  name: invariants
  sums: 4
  map_sums: 4
  hidden: 4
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
