# MRNet (Benny et al. 2021). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: mrnet
reasoner: mrnet
loss: [binary-cross-entropy, side-heads]
train:
  steps: 400 epochs
  validate_every: 1 epoch
  checkpoint_every: 1000
  patience: 20
  batch_size: 32
  optimizer: {name: adam, lr: 1e-3, weight_decay: 1e-5}
