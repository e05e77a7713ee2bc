"""Small recipes and files that many tests share."""

import io
from itertools import product
from pathlib import Path

import datasets
import numpy as np
from PIL import Image

from analogyzoo.base.task import PanelFormat
from analogyzoo.data import to_images
from analogyzoo.recipe import load_benchmark, load_recipe, to_yaml
from analogyzoo.recipe.registry import installed

ROOT = Path(__file__).parents[1]
ENCODERS, REASONERS, LOSSES = (list(installed().components(kind)) for kind in ("encoder", "reasoner", "loss"))

TINY_VIT = {"backbone": "test_vit", "pretrained": False, "size": 32}
TINY = {
    "cnn": {"size": 32, "blocks": [[4, 4], [4, 8]], "kernel": 3},
    "vit": {"size": 32, "patch": 16, "width": 32, "depth": 1, "heads": 2},
    "timm": {"backbone": "test_resnet", "pretrained": False, "size": 32},
    "paired-vit": TINY_VIT | {"depth": 1},
    "grouped-cnn": {"size": 32, "hidden": 32, "width": 32},
    "pair-geometry": {"size": 48, "hidden": 16},
    "ink-cnn": {"size": 32, "cropped_size": 32, "stem": 4, "fine": [4], "coarse": [8], "hidden": 16, "width": 32},
    "relations": {"groups": 2, "group_width": 16, "hidden": 8, "code": 4},
    "slot-groups": {"size": 48, "hidden": 8, "code": 8, "group_width": 4},
    "slot-grids": {"size": 48, "hidden": 8, "code": 8, "looks": 2},
    "invariants": {"sums": 4, "map_sums": 4, "hidden": 4},
    "resnet": {"size": 16, "stages": [[4, 1], [8, 1]]},
    "patch-cnn": {"size": 32, "patch": 16, "filters": 4, "width": 16},
    "zero-shot": TINY_VIT,
    "cosine": {"width": 16},
    "rule-extractor": {"blocks": [[4, 4], [4, 4]], "kernel": 3, "pooled": 4, "classifier": [8]},
    "group-rules": {"groups": 2, "group_width": 16, "hidden": 16, "code": 8},
}
TINY["dual-stream"] = {"first": {"name": "cnn", **TINY["cnn"]}, "second": {"name": "vit", **TINY["vit"]}}


# The baselines give their encoder and their reasoner one name.
TINY_ENCODERS = {name: {"size": 32} for name in ("scl", "wren", "mrnet")}
TINY_ENCODERS |= {"predrnet": {"size": 16, "widths": [4, 8]}, "copinet": {"size": 16, "width": 4}}
TINY |= {name: {"width": 8} for name in (*TINY_ENCODERS, "context-blind")}


def tiny(name, kind=None):
    return {"name": name, **(TINY | TINY_ENCODERS if kind == "encoder" else TINY).get(name, {})}


def tiny_recipe(changes=None, benchmark="raven-synth"):
    """A recipe with dropout, batch norm and augmentation that trains in a fraction of a second."""
    small = {"validation_size": 8, "test_size": 28} if benchmark.endswith("synth") else {}
    base = {
        "benchmark": {"name": benchmark, **small},
        "encoder": tiny("cnn"),
        "reasoner": tiny("rule-extractor"),
        "train": {
            "steps": 4,
            "batch_size": 4,
            "validate_every": 2,
            "checkpoint_every": 2,
            "precision": "fp32",
            "workers": 0,
        },
    }
    return load_recipe(load_recipe("drnet", base), changes or {})


def generator(name, **options):
    return load_benchmark(name, options).build()


def write_raven(root, ids=(0, 1, 2, 3, 6, 8, 9), layout="center_single", **extra):
    """Generated puzzles in RAVEN's own layout. Returns each id's panels and answer."""
    split = generator("raven-synth", layouts=["Center"]).split("test", PanelFormat(160, 1))
    (root / layout).mkdir(parents=True, exist_ok=True)
    written = {}
    for id in ids:
        panels, (answer,), _, _ = split.batch([id])
        name = "train" if id % 10 < 6 else "val" if id % 10 < 8 else "test"
        arrays = {"image": panels[0, :, 0], "target": answer, "meta_matrix": np.eye(8, 9, dtype=np.uint8)}
        np.savez_compressed(root / layout / f"RAVEN_{id}_{name}.npz", **(arrays | extra))
        written[id] = panels[0], answer
    return written


def encoded(image, format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def write_mirror(path, written, **columns):
    """What `write_raven` returned, as the Hub's mirror holds it: through `datasets`, and not in order of id."""
    rows = [
        {"id": id, "panels": images[:8], "choices": images[8:], "target": int(answer)}
        | (columns or {"meta_matrix": np.eye(8, 9, dtype=np.uint8)})
        for id, (panels, answer) in reversed(written.items())
        for images in [to_images(panels)]
    ]
    arrays = {key: datasets.Array2D(rows[0][key].shape, "uint8") for key in list(rows[0])[4:]}
    pictures = dict.fromkeys(["panels", "choices"], datasets.List(datasets.Image()))
    features = datasets.Features({"id": datasets.Value("int32"), "target": datasets.Value("uint8")} | pictures | arrays)
    path.parent.mkdir(parents=True, exist_ok=True)
    datasets.Dataset.from_list(rows, features).to_parquet(path)
    return path


def to_file(recipe, path):
    path.write_text(to_yaml(recipe))
    return path


def write_custom(folder, name="index", answers=(3, 1, 2, 1), seed=0, choices=None):
    """2x2 puzzles of noise, with ids q0, q1, ... and `answers` counted from 1. Returns the benchmark's argument."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    lines = ["id,context_1,context_2,context_3,choice_1,choice_2,choice_3,answer,kind"]
    for number, answer in enumerate(answers):
        files = [f"{name}-{number}-{place}.png" for place in range(3 + (choices[number] if choices else 3))]
        for file in files:
            Image.fromarray(random.integers(256, size=(8, 8), dtype=np.uint8)).save(folder / file)
        lines.append(",".join([f"q{number}", *files, *[""] * (6 - len(files)), str(answer), "easy" * (number % 2)]))
    (folder / f"{name}.csv").write_text("\n".join(lines))
    return f"custom={folder}"


def write_vap(root):
    """Two 2x3 puzzles of noise for each split."""
    random = np.random.default_rng(0)
    for split, id in product(["train", "val", "test"], [1, 2]):
        image = random.integers(256, size=(16, 16, 9), dtype=np.uint8)
        triple = np.isin(range(12), [1, 2, 8])[None]
        name = f"analogy_interpolation_{split}_lbc_{id}.npz"
        np.savez(root / name, image=image, target=id, relation_structure_encoded=triple)
    return root
