# The paired ViT as in its report (Salvà Soler 2025). Needs a GPU, and the challenge's files as benchmark.path.
benchmark:
  # Of each epoch's 65,536 trials, 2,752 are official. The rest are drawn from the objects of ey242/KiVA.
  name: kiva-challenge
  weight: 2752
  mix:
    - name: kiva-synth
      weight: 62784
      objects: ~/data/KiVA/untransformed objects
      concepts: [challenge, extra]
encoder: {name: paired-vit, backbone: vit_small_patch16_224}
reasoner: {name: cosine, width: 512, dropout: 0.2}
loss: {name: contrastive, margin: 0.05}
train:
  # 20 epochs of 256 updates. The rate falls once an epoch.
  steps: 5120
  validate_every: 256
  checkpoint_every: 64
  batch_size: 64
  accumulation: 4
  optimizer:
    name: adamw
    lr: 3e-4
    weight_decay: 1e-4
    groups: [{part: encoder, lr: 3e-5}]
  schedule: {decay: cosine, every: 256}
