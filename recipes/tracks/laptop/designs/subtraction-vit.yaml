benchmark: figures-synth
encoder:
  name: timm
  backbone: test_vit
  pretrained: false
  size: 80
reasoner:
  name: cosine
  width: 128
  dropout: 0
loss: contrastive
train:
  optimizer:
    name: muon
    lr: 0.003
    weight_decay: 0.01
    clip_norm: 2
