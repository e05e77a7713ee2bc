"""Chooses each design's learning rate and shape for a track, by three pilot runs on 15% of its budget.

The coarser shape trains at both rates, and the finer one at the better rate. The highest validation accuracy wins.
It adds to the track's `designs` and `pilots.csv`, and passes over the designs that are there already.
"""

import csv
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import typer

from analogyzoo import train
from analogyzoo.leaderboard.runs import card_of
from analogyzoo.leaderboard.tracks import Track
from analogyzoo.recipe.registry import installed
from analogyzoo.recipe.schema import Recipe
from analogyzoo.recipe.yaml import format_yaml, read_yaml

RATES = (3e-3, 1e-2)
SHARE = 0.15


class Pilot(NamedTuple):
    design: str
    shape: str
    lr: float
    accuracy: float
    recipe: Path


def pilot_track(track: Track) -> Track:
    return replace(track, teraflops=SHARE * track.teraflops)


def trained_accuracy(entry: Recipe, folder: Path) -> float:
    """Trains or resumes a run, and returns its accuracy on validation."""
    card = card_of(train(entry, folder, resume=True))
    assert card and card.validation_accuracy
    return card.validation_accuracy


def fly(track: Track, out: Path, design: str, shape: str, settings: dict[str, object], lr: float) -> Pilot:
    recipe = out / f"{design}-{shape}-{lr:g}.yaml"
    optimizer = track.train["optimizer"] | {"lr": lr}
    recipe.write_text(format_yaml({"benchmark": track.benchmarks[0], **settings, "train": {"optimizer": optimizer}}))
    accuracy = trained_accuracy(pilot_track(track).entry(recipe), recipe.with_suffix(""))
    return Pilot(design, shape, lr, round(accuracy, 4), recipe)


def best(pilots: list[Pilot]) -> Pilot:
    return max(pilots, key=lambda pilot: pilot.accuracy)


def main(name: str, out: Path) -> None:
    track = Track.named(name, installed())
    out.mkdir(parents=True, exist_ok=True)
    (track.folder / "designs").mkdir(exist_ok=True)
    with (track.folder / "pilots.csv").open("a", buffering=1) as file:
        table = csv.writer(file, lineterminator="\n")
        if not file.tell():
            table.writerow(["design", "shape", "lr", "validation_accuracy"])
        for design, (finer, coarser) in read_yaml(track.folder / "candidates.yaml", "the candidates").items():
            if design in track.designs:
                continue
            pilots = [fly(track, out, design, "coarser", coarser, lr) for lr in RATES]
            pilots.append(fly(track, out, design, "finer", finer, best(pilots).lr))
            table.writerows(pilot[:-1] for pilot in pilots)
            (track.folder / "designs" / f"{design}.yaml").write_text(best(pilots).recipe.read_text())


if __name__ == "__main__":
    typer.run(main)
