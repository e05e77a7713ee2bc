"""The seconds of each epoch when a reasoner trains on a frozen DINOv2-S and a fixed split."""

import json
import tempfile
from itertools import pairwise

from analogyzoo import train

CHANGES = {
    "benchmark": {"name": "kiva-synth", "train_size": 160},
    "encoder": {"name": "timm", "backbone": "vit_small_patch14_dinov2.lvd142m"},
    "train": {
        "freeze": ["encoder"],
        "steps": "4 epochs",
        "batch_size": 16,
        "accumulation": 1,
        "validate_every": None,
        "augment": {"shuffle_choices": True},
    },
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run = train("subtraction-vit", scratch, CHANGES)
        logged = map(json.loads, (run / "metrics.jsonl").read_text().splitlines())  # every ten steps, so each epoch
        first, *later = (end - start for start, end in pairwise([0, *(line["seconds"] for line in logged)]))
        sizes = {name: (run / name).stat().st_size / 1e6 for name in ("model.safetensors", "last.safetensors")}
    print(f"First epoch: {first:.1f} s. Later ones: {', '.join(f'{each:.2f} s' for each in later)}.")
    print(f"The slowest later epoch is {first / max(later):.0f} times quicker.")
    print(", ".join(f"{name}: {size:.1f} MB" for name, size in sizes.items()))
