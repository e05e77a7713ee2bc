benchmark: figures-synth
encoder:
  name: wren
  size: 48
reasoner:
  name: wren
  width: 128
  dropout: 0
loss: cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.003
    weight_decay: 0.01
    clip_norm: 2
