# SCL (Wu et al. 2020). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: scl
reasoner: scl
loss: cross-entropy
train:
  # An epoch of 42,000 puzzles is 328 steps. It trains for 200.
  steps: 65600
  validate_every: 328
  checkpoint_every: 328
  batch_size: 128
  optimizer: {name: adamw, lr: 5e-3, weight_decay: 0.01}
