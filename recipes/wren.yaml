# WReN (Barrett et al. 2018), without rule labels. Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: wren
reasoner: wren
loss: cross-entropy
train:
  # The limit of 200 epochs is ours.
  steps: 200 epochs
  validate_every: 1 epoch
  checkpoint_every: 1000
  batch_size: 32
  optimizer: {name: adam, lr: 1e-4}
