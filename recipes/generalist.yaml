# One model for every grid, trained on all four generators and their labels. The bundled model of this name.
benchmark:
  name: figures-synth
  weight: 9
  any_colours: 0.3
  mix:
    - {name: figures-synth, any_colours: 0.5, weight: 5, scenes: [single, corners, corners, crowd, overlay]}
    - {name: raven-synth, weight: 6}
    - {name: raven-synth, wrong_choices: raven, layouts: [2x2Grid, 3x3Grid, 3x3Grid, O-IG, O-IG], weight: 8}
    - {name: pgm-synth, weight: 3}
    - {name: figures-synth, grid: 2x2, choices: [6], weight: 4, scenes: [single, single, single, nested, pair, overlay, copies, movement, crowd, satellite, lines, parts, parts, corners, motifs, symmetry]}
    - {name: figures-synth, grid: 2x3, choices: [6], weight: 1}
    - name: kiva-synth
      concepts: [challenge, kiva, kiva-adults, kiva-adults]
      count_columns: [3, 3, 4]
      rough: 0.15
      min_asymmetry: 0.05
      weight: 4
encoder: ink-cnn
reasoner: relations
loss:
  - cross-entropy
  # Groups 0-4 are the arrangement, shape, size, paint and pose of a first layer, and 6-10 of a second.
  - name: auxiliary
    weight: 1
    heads:
      - {label: figure_traits, map: vector, groups: 12, at: [0, 1, 2, 3, 4, 6, 7, 8, 9, 10], weight: 2}
      - {label: figure_counts, map: vector, groups: 12, at: [0, 6], weight: 0.3}
      - {label: figure_fits, groups: 12, at: [0, 1, 2, 3, 4, 6, 7, 8, 9, 10], weight: 2}
      - {label: count, map: vector, groups: 12, at: [0, 6], weight: 0.5}
      - {label: slots, map: vector, groups: 12, at: [0, 6], weight: 0.2}
      - {label: type, map: vector, groups: 12, at: [1, 7]}
      - {label: size, map: vector, groups: 12, at: [2, 8]}
      - {label: colour, map: vector, groups: 12, at: [3, 9]}
      - {label: rule, groups: 12, at: [0, 1, 2, 3, 6, 7, 8, 9]}
      - {label: fits, groups: 12, at: [0, 1, 2, 3, 6, 7, 8, 9], weight: 3}
      - {label: shape_positions, map: vector, groups: 12, at: [0], weight: 0.1}
      - {label: shape_number, map: vector, groups: 12, at: [0], weight: 0.2}
      - {label: shape_types, map: vector, groups: 12, at: [1], weight: 0.2}
      - {label: shape_sizes, map: vector, groups: 12, at: [2], weight: 0.2}
      - {label: shape_colours, map: vector, groups: 12, at: [3], weight: 0.2}
      - {label: line_types, map: vector, groups: 12, at: [6], weight: 0.1}
      - {label: line_colours, map: vector, groups: 12, at: [9], weight: 0.2}
      - {label: aspect_relations, groups: 12, at: [0, 1, 2, 3, 6, 9], weight: 0.5}
      - {label: aspect_fits, groups: 12, at: [0, 1, 2, 3, 6, 9], weight: 2}
      - {label: copies, map: vector, groups: 12, at: [0], weight: 0.3}
      - {label: stretch, source: features, map: vector, groups: 12, at: [2], weight: 0.5}
      - {label: tint, map: vector, groups: 12, at: [3], weight: 0.3}
      - {label: figure_headings, map: vector, groups: 12, at: [4, 10]}
train:
  steps: 15000
  batch_size: 40
  validate_every: 2500
  validation_limit: 300
  checkpoint_every: 250
  optimizer: {name: muon, lr: 5e-3, betas: [0.9, 0.98], weight_decay: 0.04, clip_norm: 2}
  schedule: {decay: linear, warmup: 0.01, restarts: [10000]}
  augment:
    disturb: {jitter: 0.2, margin: 0.1, frame: 0.05, paper: 0.03, low-resolution: 0.1, jpeg: 0.08}
