"""Metrics for TensorBoard and W&B, through Accelerate's trackers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from accelerate import Accelerator
from accelerate.tracking import filter_trackers

from analogyzoo.base.errors import ZooError
from analogyzoo.base.trees import flatten
from analogyzoo.recipe import Recipe
from analogyzoo.training.run import TRACKERS


def check_trackers(recipe: Recipe) -> None:
    """Accelerate would drop a missing one without a word."""
    if missing := [name for name in recipe.train.trackers if not find_spec(name)]:
        raise ZooError(f"train.trackers: install it first, with `pip install {missing[0]}`.")


@contextmanager
def tracking(recipe: Recipe, folder: Path, accelerator: Accelerator) -> Iterator[Callable[[dict[str, float]], None]]:
    if recipe.train.trackers:
        accelerator.project_configuration.set_directories(str(folder / TRACKERS))
        accelerator.log_with = filter_trackers(list(recipe.train.trackers), accelerator.logging_dir)
        settings = {key: str(value) for key, value in flatten(recipe.to_dict(shared=True)).items()}
        accelerator.init_trackers("analogyzoo", settings, {"wandb": {"name": folder.name}})
    try:
        yield lambda metrics: accelerator.log(metrics, step=int(metrics["step"]))
    finally:
        for tracker in accelerator.trackers:
            tracker.finish()
