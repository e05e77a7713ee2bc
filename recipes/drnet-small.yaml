# DRNet narrowed to train on a laptop, on generated puzzles and their labels. The bundled model of this name.
extends: drnet
benchmark:
  name: raven-synth
  mix:
    - {name: raven-synth, layouts: [2x2Grid, 3x3Grid, 3x3Grid, O-IG, O-IG], weight: 0.6}
encoder:
  first: {size: 80, blocks: [[12, 32], [48, 16]], kernel: 3, dropout: 0}
  second: {size: 80, patch: 20, width: 64, depth: 2, heads: 2, mlp_ratio: 2}
reasoner: {blocks: [[32, 32], [32, 32]], kernel: 3, dropout: 0, pooled: 12, classifier: [128, 64], classifier_dropout: 0}
loss:
  - cross-entropy
  - name: auxiliary
    heads:
      - {label: count, weight: 0.5}
      - {label: slots, weight: 0.3}
      - {label: type}
      - {label: size}
      - {label: colour}
      - {label: rule}
      - {label: fits, weight: 3}
train:
  steps: 8000
  validate_every: 1000
  checkpoint_every: 250
  patience: null
  batch_size: 32
  optimizer: {name: muon, lr: 6e-3, weight_decay: 0.01}
  schedule: {decay: linear, warmup: 0.02}
  augment: {flip_horizontal: 0, flip_vertical: 0, shuffle_choices: false}
