# Two shapes of each design: on finer panels and narrower, or on coarser panels and wider.
# Each costs 0.14 to 0.24 GFLOP for a puzzle's forward pass. scripts/tune_track.py chooses between them.
drnet:
  - encoder:
      name: dual-stream
      first: {size: 80, blocks: [[12, 32], [48, 8]], kernel: 3, dropout: 0}
      second: {size: 80, patch: 20, width: 56, depth: 2, heads: 2, mlp_ratio: 2}
    reasoner: &rule-extractor
      {name: rule-extractor, blocks: [[28, 28], [28, 28]], kernel: 3, dropout: 0, pooled: 12, classifier: [128, 64], classifier_dropout: 0}
    loss: cross-entropy
  - encoder:
      name: dual-stream
      first: {size: 48, blocks: [[16, 48], [64, 24]], kernel: 3, dropout: 0}
      second: {size: 48, patch: 12, width: 72, depth: 2, heads: 2, mlp_ratio: 2}
    reasoner: *rule-extractor
    loss: cross-entropy
drnet-cnn:
  - encoder: {name: cnn, size: 80, blocks: [[16, 40], [64, 8]], kernel: 3, dropout: 0}
    reasoner: *rule-extractor
    loss: cross-entropy
  - encoder: {name: cnn, size: 48, blocks: [[24, 64], [96, 24]], kernel: 3, dropout: 0}
    reasoner: *rule-extractor
    loss: cross-entropy
drnet-vit:
  - encoder: {name: vit, size: 80, patch: 20, width: 96, depth: 3, heads: 2, mlp_ratio: 2}
    reasoner: *rule-extractor
    loss: cross-entropy
  - encoder: {name: vit, size: 48, patch: 12, width: 112, depth: 3, heads: 2, mlp_ratio: 2}
    reasoner: *rule-extractor
    loss: cross-entropy
generalist:
  - encoder: {name: ink-cnn, size: 96, cropped_size: 80, stem: 24, fine: [40, 40], coarse: [64], detectors: 128, hidden: 192, width: 192}
    reasoner: {name: relations, group_width: 16, hidden: 48, code: 32}
    loss: cross-entropy
  - encoder: {name: ink-cnn, size: 64, cropped_size: 48}
    reasoner: relations
    loss: cross-entropy
scl:
  - encoder: {name: scl, size: 40}
    reasoner: {name: scl, width: 40}
    loss: cross-entropy
  - encoder: {name: scl, size: 32}
    reasoner: {name: scl, width: 80}
    loss: cross-entropy
paired-vit:
  - encoder: {name: paired-vit, backbone: test_vit, pretrained: false, size: 64, depth: 3}
    reasoner: &cosine {name: cosine, width: 128, dropout: 0}
    loss: contrastive
  - encoder: {name: paired-vit, backbone: test_vit, pretrained: false, size: 48, depth: 5}
    reasoner: *cosine
    loss: contrastive
subtraction-vit:
  - encoder: {name: timm, backbone: test_vit, pretrained: false, size: 80}
    reasoner: *cosine
    loss: contrastive
  - encoder: {name: timm, backbone: test_vit, pretrained: false, size: 64}
    reasoner: {name: cosine, width: 256, dropout: 0}
    loss: contrastive
predrnet:
  - encoder: {name: predrnet, size: 64, resize: bilinear, widths: [8, 16, 24, 32], dropout: 0}
    reasoner: {name: predrnet, width: 12, blocks: 2, dropout: 0, classifier_dropout: 0}
    loss: binary-cross-entropy
  - encoder: {name: predrnet, size: 48, resize: bilinear, widths: [8, 16, 32, 48], dropout: 0}
    reasoner: {name: predrnet, width: 16, blocks: 2, dropout: 0, classifier_dropout: 0}
    loss: binary-cross-entropy
rel-base:
  - encoder: {name: cnn, size: 80, blocks: [[16, 40], [64, 8]], kernel: 3, activation: elu, dropout: 0}
    reasoner: &rel-base
      {name: rule-extractor, blocks: [[28, 28], [28, 28]], kernel: 3, activation: elu, dropout: 0, pooled: 12, classifier: [128], classifier_dropout: 0}
    loss: cross-entropy
  - encoder: {name: cnn, size: 48, blocks: [[24, 64], [96, 24]], kernel: 3, activation: elu, dropout: 0}
    reasoner: *rel-base
    loss: cross-entropy
wren:
  - encoder: {name: wren, size: 80}
    reasoner: {name: wren, width: 64, dropout: 0}
    loss: cross-entropy
  - encoder: {name: wren, size: 48}
    reasoner: {name: wren, width: 128, dropout: 0}
    loss: cross-entropy
mrnet:
  - encoder: {name: mrnet, size: 64, width: 6}
    reasoner: {name: mrnet, width: 32}
    loss: [binary-cross-entropy, side-heads]
  - encoder: {name: mrnet, size: 48, width: 8}
    reasoner: {name: mrnet, width: 48}
    loss: [binary-cross-entropy, side-heads]
copinet:
  - encoder: {name: copinet, size: 64, width: 12}
    reasoner: {name: copinet, width: 16}
    loss: binary-cross-entropy
  - encoder: {name: copinet, size: 40, width: 24}
    reasoner: {name: copinet, width: 28}
    loss: binary-cross-entropy
