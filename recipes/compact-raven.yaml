# A small matrix model that learns from generated puzzles with their labels, on a CPU.
benchmark:
  name: raven-synth
  weight: 5
  mix:
    # Most training puzzles have the other two kinds of wrong choice, and a layout with several shapes.
    - {name: raven-synth, weight: 5, wrong_choices: raven, layouts: [2x2Grid, 3x3Grid, 3x3Grid, O-IG, O-IG]}
    - {name: raven-synth, weight: 5, wrong_choices: raven-fair, layouts: [2x2Grid, 3x3Grid, 3x3Grid, O-IG, O-IC, L-R, U-D]}
    # A few puzzles of other kinds teach it to be unsure of them.
    - {name: figures-synth, weight: 1}
encoder: {name: grouped-cnn, size: 128, channels: 1, cropped_size: 96}
reasoner: {name: group-rules, hidden: 128, code: 64}
loss:
  - cross-entropy
  # Groups 0-3 are the first component's layout, type, size and colour, and 4-7 the second's.
  - name: auxiliary
    heads:
      - {label: count, groups: 8, at: [0, 4], weight: 0.5}
      - {label: slots, groups: 8, at: [0, 4], weight: 0.5}
      - {label: type, groups: 8, at: [1, 5]}
      - {label: size, groups: 8, at: [2, 6]}
      - {label: colour, groups: 8, at: [3, 7]}
      - {label: rule, groups: 8, at: [0, 1, 2, 3, 4, 5, 6, 7]}
      - {label: fits, groups: 8, at: [0, 1, 2, 3, 4, 5, 6, 7], weight: 2}
train:
  steps: 10000
  batch_size: 32
  validate_every: 2500
  validation_limit: 700
  checkpoint_every: 250
  optimizer: {name: muon, lr: 6e-3, betas: [0.9, 0.98], weight_decay: 0.02, clip_norm: 2}
  schedule: {decay: linear, warmup: 0.01}
  augment:
    disturb: {jitter: 0.2, margin: 0.1, frame: 0.03, low-resolution: 0.1, jpeg: 0.05}
