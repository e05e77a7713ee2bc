# The paired ViT without the patches that are blank, which most of KiVA's are.
extends: paired-vit
encoder: {skip_blank: true}
