benchmark: figures-synth
encoder:
  name: paired-vit
  backbone: test_vit
  pretrained: false
  size: 48
  depth: 5
reasoner:
  name: cosine
  width: 128
  dropout: 0
loss: contrastive
train:
  optimizer:
    name: muon
    lr: 0.01
    weight_decay: 0.01
    clip_norm: 2
