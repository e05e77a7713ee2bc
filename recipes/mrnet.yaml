# MRNet (Benny et al. 2021). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: mrnet
reasoner: mrnet
loss: [binary-cross-entropy, side-heads]
train:
  # An epoch of 42,000 puzzles is 1,312 steps. It stops after 20 without a lower validation loss.
  steps: 524800
  validate_every: 1312
  checkpoint_every: 1312
  patience: 20
  batch_size: 32
  optimizer: {name: adam, lr: 1e-3, weight_decay: 1e-5}
