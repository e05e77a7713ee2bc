# CoPINet (Zhang et al. 2019). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: copinet
reasoner: copinet
loss: binary-cross-entropy
train:
  # An epoch of 42,000 puzzles is 1,312 steps. It trains for 200.
  steps: 262400
  validate_every: 1312
  checkpoint_every: 1312
  batch_size: 32
  optimizer: {name: adam, lr: 1e-3}
