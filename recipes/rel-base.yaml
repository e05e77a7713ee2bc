# Rel-Base (Spratley et al. 2020). Needs a GPU, and I-RAVEN as benchmark.path.
benchmark: i-raven
encoder: {name: cnn, activation: elu}
reasoner: {name: rule-extractor, activation: elu, classifier: [512]}
loss: cross-entropy
train:
  steps: 250 epochs
  validate_every: 1 epoch
  checkpoint_every: 1000
  batch_size: 32
  optimizer: {name: adam, lr: 3e-4}
  augment: {shuffle_choices: true}
