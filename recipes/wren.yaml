# WReN (Barrett et al. 2018), without rule labels. Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: wren
reasoner: wren
loss: cross-entropy
train:
  # An epoch of 42,000 puzzles is 1,312 steps. The limit of 200 is ours.
  steps: 262400
  validate_every: 1312
  checkpoint_every: 1312
  batch_size: 32
  optimizer: {name: adam, lr: 1e-4}
