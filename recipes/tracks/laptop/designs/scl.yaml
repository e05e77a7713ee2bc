benchmark: figures-synth
encoder:
  name: scl
  size: 32
reasoner:
  name: scl
  width: 80
loss: cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.01
    weight_decay: 0.01
    clip_norm: 2
