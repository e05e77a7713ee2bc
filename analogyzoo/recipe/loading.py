"""Reads recipes and benchmark arguments, and blames each mistake on the file and the key that made it."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.components import SolverOptions
from analogyzoo.recipe.merging import merge, nest
from analogyzoo.recipe.options import Options, Reading
from analogyzoo.recipe.registry import Registry, installed
from analogyzoo.recipe.schema import Recipe
from analogyzoo.recipe.yaml import MAX_DEPTH, format_yaml, parse_yaml, read_yaml

Overrides = Iterable[str] | Mapping[str, Any]


class Layer(NamedTuple):
    origin: str
    settings: dict[str, Any]


def load_recipe(
    recipe: str | PathLike[str] | Recipe, overrides: Overrides = (), registry: Registry | None = None
) -> Recipe:
    """Load a shipped recipe or a file, then apply overrides: `["train.seed=1"]` or `{"train.seed": 1}`."""
    registry = registry or installed()
    if isinstance(recipe, Recipe):
        layers = [Layer("the recipe", recipe.model_dump(mode="json", exclude_unset=True))]
    else:
        layers = _file_layers(_locate(str(recipe), Path(), registry), registry, ())
    return _validate(Recipe, [*layers, *_override_layers(overrides)], Reading(registry))


def recipe_from(settings: dict[str, Any], origin: str, registry: Registry) -> Recipe:
    """Mistakes in `settings` are blamed on `origin`."""
    return _validate(Recipe, [Layer(origin, settings)], Reading(registry))


def load_saved_recipe(path: Path, registry: Registry | None = None, overrides: Overrides = ()) -> Recipe:
    """A model folder's recipe. It may be a stranger's, so it extends no other file and opens no data."""
    recipe = recipe_as_stated(_mapping(path, str(path)), str(path), registry, overrides)
    for source in recipe.sources:
        if not source.is_settled:
            raise ZooError(f"{path}: a saved recipe must state the shape of the puzzles of '{source.name}'.")
    return recipe


def recipe_as_stated(
    settings: dict[str, Any], origin: str, registry: Registry | None = None, overrides: Overrides = ()
) -> Recipe:
    """Nothing is inferred from its benchmarks, so it stays a true record of how a model was trained."""
    layers = [Layer(origin, settings), *_override_layers(overrides)]
    return _validate(Recipe, layers, Reading(registry or installed(), saved=True))


def load_benchmark(
    benchmark: str | BenchmarkOptions, overrides: Overrides = (), registry: Registry | None = None
) -> BenchmarkOptions:
    """Resolve `NAME`, `NAME=PATH` or a YAML file of its options, then apply overrides of them."""
    if isinstance(benchmark, BenchmarkOptions):
        first = Layer(benchmark.name, benchmark.model_dump(mode="json"))
    elif is_yaml(benchmark) and "=" not in benchmark:
        first = Layer(benchmark, _mapping(Path(benchmark).expanduser(), benchmark))
    else:
        name, _, path = benchmark.partition("=")
        first = Layer(benchmark, {"name": name, "path": path} if path else {"name": name})
    return _validate(BenchmarkOptions, [first, *_override_layers(overrides)], Reading(registry or installed()))


def is_yaml(name: str | Path) -> bool:
    return str(name).lower().endswith((".yaml", ".yml"))


def load_solver(solver: str, overrides: Overrides = (), registry: Registry | None = None) -> SolverOptions:
    """Resolve a solver's name, or a YAML file of its options, then apply overrides of them."""
    settings = _mapping(Path(solver).expanduser(), solver) if is_yaml(solver) else {"name": solver}
    if "name" not in settings:
        raise ZooError(f"{solver} names no solver. If it is a recipe, train it, or give it as --recipe.")
    return _validate(
        SolverOptions, [Layer(solver, settings), *_override_layers(overrides)], Reading(registry or installed())
    )


def parse_alternatives(axis: str) -> tuple[str, list[Any]]:
    """`key=a,b` gives the key and its values. A comma inside brackets, braces or quotes parts nothing."""
    key, text = _split(axis)
    return key, parse_yaml(f"[{text}]", f"override {axis}")


def to_yaml(recipe: Recipe, shared: bool = False) -> str:
    return format_yaml(recipe.to_dict(shared))


def _mapping(path: Path, origin: str) -> dict[str, Any]:
    settings = read_yaml(path, origin)
    if not isinstance(settings, dict):
        raise ZooError(f"{origin}: expected a mapping, with a line such as `key: value` for each setting.")
    return settings


def _locate(name: str, folder: Path, registry: Registry) -> Path:
    shipped = registry.recipes()
    path = folder / Path(name).expanduser()
    if name in shipped:
        return shipped[name]
    if path.is_file():
        return path
    if is_yaml(path) or len(Path(name).parts) > 1:
        raise ZooError(f"there is no recipe file at {path}.")
    raise ZooError(unknown("recipe", name, shipped))


def _file_layers(path: Path, registry: Registry, children: tuple[Path, ...]) -> list[Layer]:
    """The file's settings, after those of everything that it extends."""
    if path.resolve() in children:
        raise ZooError(f"extends: {path.name} ends up extending itself.")
    if len(children) > MAX_DEPTH:
        raise ZooError(f"extends: {path.name} is past the limit of {MAX_DEPTH} files that extend each other.")
    origin = path.name if path in registry.recipes().values() else str(path)
    settings = _mapping(path, origin)
    layers = []
    if (parent := settings.pop("extends", None)) is not None:
        try:
            parent_path = _locate(str(parent), path.parent, registry)
        except ZooError as error:
            raise ZooError(f"{origin}: extends: {error}") from None
        layers = _file_layers(parent_path, registry, (*children, path.resolve()))
    return layers + [Layer(origin, nest(str(key), value)) for key, value in settings.items()]


def _override_layers(overrides: Overrides) -> list[Layer]:
    if isinstance(overrides, Mapping):
        return [Layer(f"override {key}", nest(key, value)) for key, value in overrides.items()]
    layers = []
    for override in [overrides] if isinstance(overrides, str) else overrides:
        key, text = _split(override)
        origin = f"override {override}"
        layers.append(Layer(origin, nest(key, parse_yaml(text, origin))))
    return layers


def _split(override: str) -> tuple[str, str]:
    key, equals, text = override.partition("=")
    if not equals or not all(key.split(".")):
        raise ZooError(f"'{override}' is not an override. Write key=value, as in train.steps=100.")
    return key, text


def _validate[T: Options](schema: type[T], layers: list[Layer], reading: Reading) -> T:
    settings: dict[str, Any] = {}
    for layer in layers:
        try:
            settings = merge(settings, layer.settings)
        except ZooError as error:
            raise ZooError(f"{layer.origin}: {error}") from None
    try:
        return schema.model_validate(settings, context=reading)
    except ValidationError as error:
        problems = [_explain(problem, settings, layers) for problem in error.errors()]
        raise ZooError("\n".join(problems + reading.registry.failures())) from None


def _explain(problem: ErrorDetails, settings: dict[str, Any], layers: list[Layer]) -> str:
    context = problem.get("ctx", {})
    path = [step for step in [*map(str, problem["loc"]), *context.get("key", "").split(".")] if step]
    if path[:2] == ["loss", "0"] and not isinstance(settings.get("loss"), list):
        del path[1]
    if problem["type"] == "literal_error":
        message = unknown("value", problem["input"], re.findall(r"[\w.+-]+(?=')|\d+", context["expected"]))
    elif problem["type"] == "missing":
        message = "this key is required."
    elif problem["type"] == "refused":
        message = problem["msg"]
    elif problem["type"] == "model_type":
        message = f"expected a mapping of keys, got {problem['input']!r}."
    else:
        message = f"{problem['msg']}, got {problem['input']!r}."
    culprit = max(reversed(layers), key=lambda layer: _reach(layer.settings, path), default=None)
    return ": ".join(filter(None, [culprit and culprit.origin, ".".join(path), message]))


def _reach(settings: Any, path: list[str]) -> int:
    """How many steps of `path` these settings spell out."""
    if isinstance(settings, list):
        settings = dict(enumerate(settings))
    steps = {str(key): value for key, value in settings.items()} if isinstance(settings, dict) else {}
    return 1 + _reach(steps[path[0]], path[1:]) if path and path[0] in steps else 0
