# The small paired ViT without labels: it learns from the answers only, as in its report.
extends: paired-vit-small
loss: info-nce
