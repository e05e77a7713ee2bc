"""A plugin-based model zoo for visual analogy reasoning.

Names are imported on first use, so that listing components never loads torch.
"""

lazy from analogyzoo.base.errors import ZooError
lazy from analogyzoo.datatools.dataset import load_dataset
lazy from analogyzoo.datatools.exporting import export_pictures
lazy from analogyzoo.datatools.loader import create_loader
lazy from analogyzoo.evaluation.finding import create_solver
lazy from analogyzoo.evaluation.results import Result
lazy from analogyzoo.evaluation.scoring import evaluate, predict
lazy from analogyzoo.leaderboard import Leaderboard, build_leaderboard, sweep
lazy from analogyzoo.models.sharing import export, push
lazy from analogyzoo.models.solution import Solution
lazy from analogyzoo.models.trained import load_model
lazy from analogyzoo.recipe import load_benchmark, load_recipe
lazy from analogyzoo.recipe.registry import Registry
lazy from analogyzoo.training import train
lazy from analogyzoo.training.creating import create_model

__version__ = "0.1.0"

__all__ = [
    "Leaderboard",
    "Registry",
    "Result",
    "Solution",
    "ZooError",
    "build_leaderboard",
    "create_loader",
    "create_model",
    "create_solver",
    "evaluate",
    "export",
    "export_pictures",
    "load_benchmark",
    "load_dataset",
    "load_model",
    "load_recipe",
    "predict",
    "push",
    "sweep",
    "train",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
