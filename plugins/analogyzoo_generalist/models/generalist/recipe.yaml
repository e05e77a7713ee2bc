benchmark:
  name: figures-synth
  mix:
  - name: figures-synth
    mix: []
    weight: 5.0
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
    - corners
    - corners
    - crowd
    - overlay
    any_colours: 0.5
  - name: raven-synth
    mix: []
    weight: 6.0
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
  - name: raven-synth
    mix: []
    weight: 8.0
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
  - name: pgm-synth
    mix: []
    weight: 3.0
    disturb: []
    seed: 0
    train_size:
    validation_size: 1400
    test_size: 1400
    regime: neutral
    distraction: 0.5
    wrong_choices: faithful
  - name: figures-synth
    mix: []
    weight: 4.0
    disturb: []
    seed: 0
    train_size:
    validation_size: 1380
    test_size: 1380
    grid:
    - 2
    - 2
    choices:
    - 6
    scenes:
    - single
    - single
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
    - parts
    - corners
    - motifs
    - symmetry
    any_colours: 0.0
  - name: figures-synth
    mix: []
    weight: 1.0
    disturb: []
    seed: 0
    train_size:
    validation_size: 1380
    test_size: 1380
    grid:
    - 2
    - 3
    choices:
    - 6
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
    any_colours: 0.0
  - name: kiva-synth
    mix: []
    weight: 4.0
    disturb: []
    seed: 0
    train_size:
    validation_size: 1376
    test_size: 1376
    concepts:
    - challenge
    - kiva
    - kiva-adults
    - kiva-adults
    count_columns:
    - 3
    - 3
    - 4
    wrong_choices: faithful
    no_change: 0.0625
    rough: 0.15
    min_asymmetry: 0.05
    objects:
    held_out: []
  weight: 9.0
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
  any_colours: 0.3
encoder:
  name: ink-cnn
  size: 128
  cropped_size: 96
  stem: 32
  fine:
  - 64
  - 64
  coarse:
  - 96
  detectors: 192
  hidden: 320
  width: 288
  maps: 6
reasoner:
  name: relations
  groups: 12
  group_width: 24
  hidden: 64
  code: 48
loss:
- name: cross-entropy
  weight: 1.0
  temperature: 1.0
- name: auxiliary
  weight: 1.0
  heads:
  - label: figure_traits
    weight: 2.0
    source:
    map: vector
    groups: 12
    at:
    - 0
    - 1
    - 2
    - 3
    - 4
    - 6
    - 7
    - 8
    - 9
    - 10
  - label: figure_counts
    weight: 0.3
    source:
    map: vector
    groups: 12
    at:
    - 0
    - 6
  - label: figure_fits
    weight: 2.0
    source:
    map:
    groups: 12
    at:
    - 0
    - 1
    - 2
    - 3
    - 4
    - 6
    - 7
    - 8
    - 9
    - 10
  - label: count
    weight: 0.5
    source:
    map: vector
    groups: 12
    at:
    - 0
    - 6
  - label: slots
    weight: 0.2
    source:
    map: vector
    groups: 12
    at:
    - 0
    - 6
  - label: type
    weight: 1.0
    source:
    map: vector
    groups: 12
    at:
    - 1
    - 7
  - label: size
    weight: 1.0
    source:
    map: vector
    groups: 12
    at:
    - 2
    - 8
  - label: colour
    weight: 1.0
    source:
    map: vector
    groups: 12
    at:
    - 3
    - 9
  - label: rule
    weight: 1.0
    source:
    map:
    groups: 12
    at:
    - 0
    - 1
    - 2
    - 3
    - 6
    - 7
    - 8
    - 9
  - label: fits
    weight: 3.0
    source:
    map:
    groups: 12
    at:
    - 0
    - 1
    - 2
    - 3
    - 6
    - 7
    - 8
    - 9
  - label: shape_positions
    weight: 0.1
    source:
    map: vector
    groups: 12
    at:
    - 0
  - label: shape_number
    weight: 0.2
    source:
    map: vector
    groups: 12
    at:
    - 0
  - label: shape_types
    weight: 0.2
    source:
    map: vector
    groups: 12
    at:
    - 1
  - label: shape_sizes
    weight: 0.2
    source:
    map: vector
    groups: 12
    at:
    - 2
  - label: shape_colours
    weight: 0.2
    source:
    map: vector
    groups: 12
    at:
    - 3
  - label: line_types
    weight: 0.1
    source:
    map: vector
    groups: 12
    at:
    - 6
  - label: line_colours
    weight: 0.2
    source:
    map: vector
    groups: 12
    at:
    - 9
  - label: aspect_relations
    weight: 0.5
    source:
    map:
    groups: 12
    at:
    - 0
    - 1
    - 2
    - 3
    - 6
    - 9
  - label: aspect_fits
    weight: 2.0
    source:
    map:
    groups: 12
    at:
    - 0
    - 1
    - 2
    - 3
    - 6
    - 9
  - label: copies
    weight: 0.3
    source:
    map: vector
    groups: 12
    at:
    - 0
  - label: stretch
    weight: 0.5
    source: features
    map: vector
    groups: 12
    at:
    - 2
  - label: tint
    weight: 0.3
    source:
    map: vector
    groups: 12
    at:
    - 3
  - label: figure_headings
    weight: 1.0
    source:
    map: vector
    groups: 12
    at:
    - 4
    - 10
score_columns: false
train:
  steps: 15000
  batch_size: 40
  accumulation: 1
  epoch_size: 42000
  seed: 0
  optimizer:
    name: muon
    lr: 0.005
    betas:
    - 0.9
    - 0.98
    weight_decay: 0.04
    clip_norm: 2.0
    groups: []
  schedule:
    decay: linear
    warmup: 0.01
    every: 1
    restarts:
    - 10000
  augment:
    flip_horizontal: 0.0
    flip_vertical: 0.0
    shuffle_choices: false
    disturb:
      jitter: 0.2
      margin: 0.1
      frame: 0.05
      paper: 0.03
      low-resolution: 0.1
      jpeg: 0.08
  validate_every: 2500
  validation_limit: 300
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
