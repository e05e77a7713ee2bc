# The small DRNet on pgm-synth. Its labels name no size and no grey, since the interpolation regime holds half of them out.
extends: drnet-small
benchmark: {name: pgm-synth, regime: neutral}
loss:
  - cross-entropy
  - name: auxiliary
    heads:
      - {label: shape_positions, weight: 0.1}
      - {label: shape_number, weight: 0.2}
      - {label: shape_types, weight: 0.1}
      - {label: line_types, weight: 0.1}
      - {label: aspect_relations}
      - {label: aspect_fits, weight: 3}
train: {steps: 2400, validate_every: 600}
