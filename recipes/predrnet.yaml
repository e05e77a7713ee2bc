# PredRNet (Yang et al. 2023). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: predrnet
reasoner: predrnet
loss: binary-cross-entropy
train:
  steps: 100 epochs
  validate_every: 1 epoch
  checkpoint_every: 200
  batch_size: 128
  optimizer: {name: adam, lr: 1e-3, weight_decay: 1e-5}
  augment: {flip_horizontal: 0.5}
