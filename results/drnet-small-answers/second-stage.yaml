# Trains the first stage's weights further, on harder wrong choices. In RAVEN's scheme all seven differ from the answer in
# one attribute; in I-RAVEN's only three do. DRNet scores each choice alone, so it cannot use RAVEN's shortcut.
extends: drnet-small-answers
benchmark: {wrong_choices: raven, mix: []}
train: {start_from: runs/drnet-small-answers, steps: 3600, validate_every: 900, seed: 1}
