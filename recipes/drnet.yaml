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
  # An epoch of 42,000 puzzles is 164 steps. At most 401 epochs; stop after 20 without a lower validation loss.
  steps: 65764
  validate_every: 164
  checkpoint_every: 164
  patience: 20
  batch_size: 256
  optimizer: {name: adam, lr: 3e-4, betas: [0.9, 0.999], weight_decay: 1e-6}
  augment: {flip_horizontal: 0.3, flip_vertical: 0.3, shuffle_choices: true}
