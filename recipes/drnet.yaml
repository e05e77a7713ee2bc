# DRNet as published (Zhao, Xu and Si 2024). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder:
  name: dual-stream
  first: cnn
  second: vit
  fusion: lin
reasoner: rule-extractor
loss: cross-entropy
train:
  steps: 401 epochs
  validate_every: 1 epoch
  checkpoint_every: 200
  patience: 20
  batch_size: 256
  optimizer: {name: adam, lr: 3e-4, betas: [0.9, 0.999], weight_decay: 1e-6}
  augment: {flip_horizontal: 0.3, flip_vertical: 0.3, shuffle_choices: true}
