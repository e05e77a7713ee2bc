benchmark: figures-synth
encoder:
  name: vit
  size: 48
  patch: 12
  width: 112
  depth: 3
  heads: 2
  mlp_ratio: 2
reasoner:
  name: rule-extractor
  blocks:
  - - 28
    - 28
  - - 28
    - 28
  kernel: 3
  dropout: 0
  pooled: 12
  classifier:
  - 128
  - 64
  classifier_dropout: 0
loss: cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.01
    weight_decay: 0.01
    clip_norm: 2
