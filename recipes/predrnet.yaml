# PredRNet (Yang et al. 2023). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: predrnet
reasoner: predrnet
loss: binary-cross-entropy
train:
  # An epoch of 42,000 puzzles is 328 steps. It trains for 100.
  steps: 32800
  validate_every: 328
  checkpoint_every: 328
  batch_size: 128
  optimizer: {name: adam, lr: 1e-3, weight_decay: 1e-5}
  augment: {flip_horizontal: 0.5}
