# One model for all four embedded benchmarks, in about half an hour of one CPU core.
teraflops: 40
benchmarks: [figures-synth, kiva-synth, pgm-synth, raven-synth]
supervision:
  name: auxiliary
  heads:
    - {label: figure_traits}
    - {label: figure_counts, weight: 0.3}
    - {label: figure_fits}
    - {label: copies, weight: 0.3}
    - {label: stretch, source: features, weight: 0.3}
    - {label: pose, source: features, weight: 0.3}
    - {label: shape_positions, weight: 0.1}
    - {label: shape_number, weight: 0.2}
    - {label: shape_types, weight: 0.1}
    - {label: line_types, weight: 0.1}
    - {label: aspect_fits}
    - {label: count, weight: 0.3}
    - {label: slots, weight: 0.1}
    - {label: type, weight: 0.5}
    - {label: size, weight: 0.5}
    - {label: colour, weight: 0.5}
    - {label: rule, weight: 0.5}
    - {label: fits, weight: 1.5}
train:
  batch_size: 32
  optimizer: {name: muon, lr: 4e-3, weight_decay: 0.01, clip_norm: 2}
  schedule: {decay: linear, warmup: 0.03}
  # It validates only once, at the end, and so keeps the last weights.
  validate_every: 1000000
  validation_limit: 500
  checkpoint_every: 250
