# A small matrix model with RAVEN's slots built in, which learns from a fixed 42,000 puzzles and their answers only.
benchmark: {name: raven-synth, train_size: 42000, validation_size: 2800}
encoder: slot-grids
reasoner: invariants
loss: cross-entropy
train:
  steps: 10000
  batch_size: 32
  validate_every: 2500
  checkpoint_every: 250
  optimizer: {name: muon, lr: 6e-3, betas: [0.9, 0.98], weight_decay: 0.02, clip_norm: 2}
  schedule: {decay: linear, warmup: 0.005}
