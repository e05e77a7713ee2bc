# The paired ViT on half of a pretrained ViT-Tiny, for every KiVA concept. The bundled model of this name.
extends: paired-vit
benchmark:
  name: kiva-synth
  concepts: [challenge, kiva, kiva, kiva-adults, kiva-adults, kiva-adults]
  count_columns: [3, 3, 4]
  rough: 0.25
  min_asymmetry: 0.05
  validation_size: 861
encoder: {backbone: vit_tiny_patch16_224, size: 144, depth: 6, skip_blank: true}
reasoner: {width: 256, dropout: 0}
loss:
  - {name: cross-entropy, temperature: 0.1}
  - name: auxiliary
    heads:
      - {label: copies}
      - {label: tint}
      - {label: stretch, source: features}
      - {label: pose, source: features}
train:
  steps: 6500
  validate_every: 500
  checkpoint_every: 100
  batch_size: 16
  accumulation: 1
  optimizer: {name: muon, lr: 2e-3, weight_decay: 0.01, clip_norm: 1, groups: [{part: encoder, lr: 5e-4}]}
  schedule: {decay: linear, warmup: 0.02, every: 1}
