"""The papers' figures, for any model that has the parts."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from PIL.Image import Image

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import new_folder
from analogyzoo.evaluation.finding import find_solver
from analogyzoo.evaluation.saved import SavedModel
from analogyzoo.explain import insides, outcomes, representations
from analogyzoo.explain.study import Study
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

FIGURES: dict[str, Callable[[Study], Figure | Image | None]] = {
    "rule-tsne": representations.rule_map,
    "rule-cosines": representations.rule_cosines,
    "stream-similarity": representations.stream_similarity,
    "attention": insides.attention,
    "feature-maps": insides.feature_maps,
    "accuracy-by-slice": outcomes.accuracy_by_slice,
    "training-curves": outcomes.training_curves,
    "mistakes": outcomes.gallery,
}


def explain(
    model: str | PathLike[str],
    benchmark: str | BenchmarkOptions,
    out: str | PathLike[str],
    split: str | None = None,
    limit: int = 1000,
    registry: Registry | None = None,
) -> list[Path]:
    """Draw every figure that applies into the new folder `out`, from `limit` puzzles, and return their paths."""
    solver = find_solver(model, registry)
    out = Path(out).expanduser()
    if not isinstance(solver, SavedModel):
        raise ZooError(f"'{solver.name}' is not a model, and has no parts to explain.")
    drawn = []
    with new_folder(out) as folder, matplotlib.rc_context({"text.parse_math": False, "font.size": 9}):
        study = Study(solver, load_benchmark(benchmark, registry=registry).build(), split, limit)
        for name, draw in FIGURES.items():
            figure = draw(study)
            if figure is None:
                continue
            save = figure.savefig if isinstance(figure, Figure) else figure.save
            save(folder / f"{name}.png")
            drawn.append(name)
    if skipped := [name for name in FIGURES if name not in drawn]:
        console.print(f"This model and these puzzles give nothing for: {', '.join(skipped)}.")
    return [out / f"{name}.png" for name in drawn]
