benchmark: figures-synth
encoder:
  name: cnn
  size: 48
  blocks:
  - - 24
    - 64
  - - 96
    - 24
  kernel: 3
  activation: elu
  dropout: 0
reasoner:
  name: rule-extractor
  blocks:
  - - 28
    - 28
  - - 28
    - 28
  kernel: 3
  activation: elu
  dropout: 0
  pooled: 12
  classifier:
  - 128
  classifier_dropout: 0
loss: cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.01
    weight_decay: 0.01
    clip_norm: 2
