# A small A:B::C:? model that learns from procedural objects with their labels, on a CPU.
benchmark:
  name: kiva-synth
  concepts: [challenge, kiva, kiva, kiva-adults, kiva-adults, kiva-adults]
  count_columns: [3, 3, 4]
  rough: 0.35
  min_asymmetry: 0.05
encoder: {name: pair-geometry, find_ink: true, windows: [1, 3, 4, 5]}
reasoner: {name: group-rules, groups: 4, hidden: 128, code: 64}
loss:
  - cross-entropy
  - name: auxiliary
    heads:
      - {label: copies, groups: 4, at: [0]}
      - {label: tint, groups: 4, at: [1]}
      - {label: stretch, source: features, groups: 4, at: [2]}
      - {label: pose, source: features, groups: 4, at: [3]}
train:
  steps: 1500
  batch_size: 48
  validate_every: 750
  checkpoint_every: 250
  optimizer: {name: muon, lr: 6e-3, betas: [0.9, 0.98], weight_decay: 0.02, clip_norm: 2}
  schedule: {decay: linear, warmup: 0.03}
  augment:
    disturb: {margin: 0.25, frame: 0.05, paper: 0.05, low-resolution: 0.1, jpeg: 0.12}
