extends: contrastive.yaml
loss: {name: cross-entropy, temperature: 0.07}
