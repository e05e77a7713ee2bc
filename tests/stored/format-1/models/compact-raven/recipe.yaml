benchmark:
  name: raven-synth
  mix:
  - name: raven-synth
    mix: []
    weight: 1.0
    seed: 0
    train_size:
    validation_size: 1400
    test_size: 1400
    layouts:
    - 2x2Grid
    - 3x3Grid
    - 3x3Grid
    - 3x3Grid
    - O-IG
    wrong_choices: raven
    held_out: []
    seen_rule: constant
  - name: raven-synth
    mix: []
    weight: 1.0
    seed: 0
    train_size:
    validation_size: 1400
    test_size: 1400
    layouts:
    - 2x2Grid
    - 3x3Grid
    - 3x3Grid
    - 3x3Grid
    - O-IG
    - O-IC
    - L-R
    - U-D
    wrong_choices: raven-fair
    held_out: []
    seen_rule: constant
  weight: 1.0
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
  name: slot-groups
  size: 160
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
  hidden: 96
  code: 64
  components: 2
  group_width: 32
reasoner:
  name: group-rules
  groups: 8
  group_width: 32
  hidden: 192
  code: 96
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
    groups: 8
    at:
    - 0
    - 4
  - label: slots
    weight: 0.5
    source:
    groups: 8
    at:
    - 0
    - 4
  - label: type
    weight: 1.0
    source:
    groups: 8
    at:
    - 1
    - 5
  - label: size
    weight: 1.0
    source:
    groups: 8
    at:
    - 2
    - 6
  - label: colour
    weight: 1.0
    source:
    groups: 8
    at:
    - 3
    - 7
  - label: rule
    weight: 1.0
    source:
    groups: 8
    at:
    - 0
    - 1
    - 2
    - 3
    - 4
    - 5
    - 6
    - 7
  - label: fits
    weight: 2.0
    source:
    groups: 8
    at:
    - 0
    - 1
    - 2
    - 3
    - 4
    - 5
    - 6
    - 7
score_columns: false
train:
  steps: 4500
  batch_size: 56
  accumulation: 1
  seed: 0
  optimizer:
    name: muon
    lr: 0.012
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
  validate_every: 1500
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
