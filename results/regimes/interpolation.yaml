extends: neutral.yaml
benchmark: {regime: interpolation}
