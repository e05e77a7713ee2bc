# The KiVA report's baseline: a ResNet on each panel, and f(B) - f(A) as the relation.
extends: paired-vit
encoder: {name: timm, backbone: resnet18}
