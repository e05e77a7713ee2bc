extends: neutral.yaml
benchmark: {regime: held-out-attribute-pairs}
