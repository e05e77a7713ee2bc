extends: contrastive.yaml
loss: triplet
