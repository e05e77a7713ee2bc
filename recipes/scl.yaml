# SCL (Wu et al. 2020). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: scl
reasoner: scl
loss: cross-entropy
train:
  steps: 200 epochs
  validate_every: 1 epoch
  checkpoint_every: 200
  batch_size: 128
  optimizer: {name: adamw, lr: 5e-3, weight_decay: 0.01}
