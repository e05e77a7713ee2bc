benchmark:
  name: raven-synth
  mix:
  - name: raven-synth
    mix: []
    weight: 5.0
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
    wrong_choices: raven
    held_out: []
    seen_rule: constant
  - name: raven-synth
    mix: []
    weight: 5.0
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
    - O-IC
    - L-R
    - U-D
    wrong_choices: raven-fair
    held_out: []
    seen_rule: constant
  - name: figures-synth
    mix: []
    weight: 1.0
    disturb: []
    seed: 0
    train_size:
    validation_size: 1380
    test_size: 1380
    grid:
    - 3
    - 3
    choices:
    - 8
    scenes:
    - single
    - nested
    - pair
    - overlay
    - copies
    - movement
    - crowd
    - satellite
    - lines
    - parts
    - corners
    - motifs
  weight: 5.0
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
  name: grouped-cnn
  size: 128
  channels: 1
  resize: bilinear
  patch: 4
  stem: 32
  layers:
  - - 48
    - 2
  - - 48
    - 1
  - - 96
    - 2
  hidden: 256
  width: 256
  cropped_size: 96
reasoner:
  name: group-rules
  groups: 8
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
  - label: count
    weight: 0.5
    source:
    map:
    groups: 8
    at:
    - 0
    - 4
  - label: slots
    weight: 0.5
    source:
    map:
    groups: 8
    at:
    - 0
    - 4
  - label: type
    weight: 1.0
    source:
    map:
    groups: 8
    at:
    - 1
    - 5
  - label: size
    weight: 1.0
    source:
    map:
    groups: 8
    at:
    - 2
    - 6
  - label: colour
    weight: 1.0
    source:
    map:
    groups: 8
    at:
    - 3
    - 7
  - label: rule
    weight: 1.0
    source:
    map:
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
    map:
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
score_columns: true
train:
  steps: 10000
  batch_size: 32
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
    warmup: 0.01
    every: 1
    restarts: []
  augment:
    flip_horizontal: 0.0
    flip_vertical: 0.0
    shuffle_choices: false
    disturb:
      jitter: 0.2
      margin: 0.1
      frame: 0.03
      low-resolution: 0.1
      jpeg: 0.05
  validate_every: 2500
  validation_limit: 700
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
