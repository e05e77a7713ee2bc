# CoPINet (Zhang et al. 2019). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: copinet
reasoner: copinet
loss: binary-cross-entropy
train:
  steps: 200 epochs
  validate_every: 1 epoch
  checkpoint_every: 1000
  batch_size: 32
  optimizer: {name: adam, lr: 1e-3}
