"""Figures of how the model trained, and of where it is right and wrong."""

import json

from matplotlib.figure import Figure
from PIL.Image import Image

from analogyzoo.data.drawing import tiled
from analogyzoo.datatools.sheets import mistakes
from analogyzoo.evaluation.results import slice_title
from analogyzoo.explain.study import Study, panes
from analogyzoo.models.folder import METRICS

MISTAKES = 12


def accuracy_by_slice(study: Study) -> Figure | None:
    result = study.result
    if not result.slices:
        return None
    title = f"{result.model.name} on {result.coverage} puzzles of {result.heading}, with 95% intervals"
    figure, axes = panes(len(result.slices), title, size=(6, 1.5 + 0.25 * max(map(len, result.slices.values()))))
    for ax, (name, scores) in zip(axes, result.slices.items(), strict=True):
        errors = [[abs(100 * (score.interval[end] - score.accuracy)) for score in scores.values()] for end in (0, 1)]
        ax.barh(list(map(slice_title, scores)), [100 * score.accuracy for score in scores.values()], xerr=errors)
        ax.axvline(100 * result.chance, color="black", linestyle="--")
        ax.set(title=name, xlabel="accuracy in %; the dashed line is chance", xlim=(0, 100))
        ax.invert_yaxis()
    return figure


def training_curves(study: Study) -> Figure | None:
    if not (path := study.model.folder.path / METRICS).exists():
        return None
    metrics = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines(True) if line.endswith("\n")]
    figure, (losses, accuracy) = panes(2, f"Training of {study.model.name}")
    for ax, key in ((losses, "loss"), (losses, "validation_loss"), (accuracy, "validation_accuracy")):
        points = [line for line in metrics if key in line]
        style = "-" if key == "loss" else "o-"
        ax.plot([line["step"] for line in points], [line[key] for line in points], style, label=key.replace("_", " "))
        ax.set_xlabel("step")
        ax.legend()
    return figure


def gallery(study: Study) -> Image | None:
    pictures = mistakes(study.benchmark, study.result, MISTAKES)
    return tiled(pictures) if pictures else None
