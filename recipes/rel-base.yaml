# Rel-Base (Spratley et al. 2020). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: {name: cnn, activation: elu}
reasoner: {name: rule-extractor, activation: elu, classifier: [512]}
loss: cross-entropy
train:
  # An epoch of 42,000 puzzles is 1,312 steps. It trains for 250.
  steps: 328000
  validate_every: 1312
  checkpoint_every: 1312
  batch_size: 32
  optimizer: {name: adam, lr: 3e-4}
  augment: {shuffle_choices: true}
