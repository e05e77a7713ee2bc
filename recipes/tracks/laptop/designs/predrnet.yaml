benchmark: figures-synth
encoder:
  name: predrnet
  size: 48
  resize: bilinear
  widths:
  - 8
  - 16
  - 32
  - 48
  dropout: 0
reasoner:
  name: predrnet
  width: 16
  blocks: 2
  dropout: 0
  classifier_dropout: 0
loss: binary-cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.01
    weight_decay: 0.01
    clip_norm: 2
