# A small CNN that sees only the choices: the floor that a benchmark's leaks set.
benchmark: raven-synth
encoder: grouped-cnn
reasoner: context-blind
loss: cross-entropy
train:
  steps: 1000
  optimizer: {name: muon, lr: 3e-3, weight_decay: 0.01}
  schedule: {decay: linear, warmup: 0.03}
