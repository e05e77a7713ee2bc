benchmark: figures-synth
encoder:
  name: ink-cnn
  size: 64
  cropped_size: 48
reasoner: relations
loss: cross-entropy
train:
  optimizer:
    name: muon
    lr: 0.003
    weight_decay: 0.01
    clip_norm: 2
