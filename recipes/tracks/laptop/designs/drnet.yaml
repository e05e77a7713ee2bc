benchmark: figures-synth
encoder:
  name: dual-stream
  first:
    size: 80
    blocks:
    - - 12
      - 32
    - - 48
      - 8
    kernel: 3
    dropout: 0
  second:
    size: 80
    patch: 20
    width: 56
    depth: 2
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
