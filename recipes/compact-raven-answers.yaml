# The compact matrix model on the papers' own terms: a fixed 42,000 puzzles, and their answers only.
extends: compact-raven
benchmark: {name: raven-synth, train_size: 42000, mix: []}
loss: cross-entropy
train:
  augment: {flip_horizontal: 0.3, flip_vertical: 0.3}
