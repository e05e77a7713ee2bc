"""A plugin-based model zoo for visual analogy reasoning.

Names are imported on first use, so that listing components never loads torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analogyzoo.base.errors import ZooError as ZooError
    from analogyzoo.evaluation.scoring import evaluate as evaluate
    from analogyzoo.evaluation.scoring import predict as predict
    from analogyzoo.leaderboard import build_leaderboard as build_leaderboard
    from analogyzoo.leaderboard import sweep as sweep
    from analogyzoo.models.sharing import export as export
    from analogyzoo.models.sharing import push as push
    from analogyzoo.models.trained import load_model as load_model
    from analogyzoo.recipe import load_recipe as load_recipe
    from analogyzoo.recipe.registry import Registry as Registry
    from analogyzoo.training import train as train

__version__ = "0.1.0"

_HOMES = {
    "Registry": "recipe.registry",
    "ZooError": "base.errors",
    "build_leaderboard": "leaderboard",
    "evaluate": "evaluation.scoring",
    "export": "models.sharing",
    "load_model": "models.trained",
    "load_recipe": "recipe",
    "predict": "evaluation.scoring",
    "push": "models.sharing",
    "sweep": "leaderboard",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analogyzoo' has no attribute {name!r}")
    return getattr(import_module(f"analogyzoo.{_HOMES[name]}"), name)
