# Trains the first stage's weights further, on more of what they get wrong: turns and flips.
extends: paired-vit-small-answers
benchmark:
  concepts: [challenge, kiva, kiva-adults]
  mix:
    - {name: kiva-synth, concepts: [poses, rotation, rotation, rotation], rough: 0.25, min_asymmetry: 0.05, validation_size: 265}
train: {start_from: runs/paired-vit-small-answers, steps: 2400, validate_every: 600, seed: 1}
