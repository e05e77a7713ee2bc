# The small DRNet without labels: it learns from the answers only, as in its paper.
extends: drnet-small
loss: cross-entropy
train: {steps: 10000}
