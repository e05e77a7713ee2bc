benchmark: figures-synth
encoder:
  name: copinet
  size: 40
  width: 24
reasoner:
  name: copinet
  width: 28
loss: binary-cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.003
    weight_decay: 0.01
    clip_norm: 2
