benchmark: figures-synth
encoder:
  name: mrnet
  size: 64
  width: 6
reasoner:
  name: mrnet
  width: 32
loss:
- binary-cross-entropy
- side-heads
train:
  optimizer:
    name: muon
    lr: 0.01
    weight_decay: 0.01
    clip_norm: 2
