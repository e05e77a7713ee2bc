"""Scores models on generated challenge trials of the official objects, as the challenge's stitched JPEG pictures."""

import argparse
import json
import tempfile
from pathlib import Path

from analogyzoo import load_model
from analogyzoo.data import to_panels
from analogyzoo.data.readers.questions import read_question
from analogyzoo.datatools import generate
from analogyzoo.recipe import load_benchmark

COUNTS = {"train": 6 * 172, "validation": 172, "test": 172}
"""The splits share out the objects, so all three are needed. Score only models that have seen none of them."""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", help="the folder `untransformed objects` of ey242/KiVA")
    parser.add_argument("models", nargs="+")
    given = parser.parse_args()
    models = {name: load_model(name) for name in given.models}
    wrong = {name: [] for name in models}
    first = next(iter(models.values()))
    benchmark = load_benchmark("kiva-synth", {"objects": given.objects})
    for split, count in COUNTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            generate(benchmark, scratch, "challenge", [split], count)
            for id, record in json.loads(Path(scratch, f"{split}.json").read_bytes()).items():
                grid, panels, _ = read_question(Path(scratch, split, f"{id}.jpg"), [benchmark.task], first.registry)
                for name, model in models.items():
                    scores = model.scores(to_panels(panels, model.format_for(grid))[None], grid)
                    if f"({'ABC'[scores.argmax()]})" != record["correct"]:
                        wrong[name].append(record["concept"])
    total = sum(COUNTS.values())
    for name, concepts in wrong.items():
        print(f"{name}: {1 - len(concepts) / total:.2%} of {total:,}; wrong: {' '.join(concepts)}")
