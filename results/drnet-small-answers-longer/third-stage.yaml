# Trains the second stage's weights further, past the limit of three hours on one core. It keeps the harder wrong choices,
# and brings back some of the extra grids.
extends: drnet-small-answers
benchmark:
  wrong_choices: raven
  mix:
    - {name: raven-synth, layouts: [2x2Grid, 3x3Grid, 3x3Grid, O-IG, O-IG], weight: 0.3}
train: {start_from: runs/drnet-small-answers-2, steps: 8000, validate_every: 2000, seed: 2}
