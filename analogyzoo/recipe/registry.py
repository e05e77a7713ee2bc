"""Finds plugins, and knows what each one provides."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from analogyzoo.base.errors import ZooError
from analogyzoo.recipe.hooks import Hooks


class Registration(NamedTuple):
    """One component, recipe, model, track or file format that a plugin provides."""

    kind: str
    name: str
    plugin: str
    value: Any

    @property
    def summary(self) -> str:
        """A component's docstring, or a recipe's opening comment, up to the end of its first line."""
        if self.kind == "model":
            return f"Trained weights from the plugin '{self.plugin}'."
        if self.kind != "recipe":
            return (self.value.__doc__ or "").partition("\n")[0]
        first_line = self.value.read_text(encoding="utf-8").partition("\n")[0]
        return first_line.lstrip("# ") if first_line.startswith("#") else ""


class Registry:
    def __init__(self) -> None:
        self.plugins: dict[str, str | None] = {}
        """Each plugin's name, with the reason if it failed to load."""
        self._entries: dict[str, dict[str, Registration]] = defaultdict(dict)

    @classmethod
    def discover(cls) -> Registry:
        """Load the `analogyzoo` entry points. A plugin that fails is noted, and the rest carry on."""
        registry = cls()
        for point in sorted(entry_points(group="analogyzoo"), key=lambda point: point.name):
            try:
                entries = list(_offered(point.name, point.load()))
            except Exception as error:
                registry.plugins[point.name] = f"{type(error).__name__}: {error}"
            else:
                registry._accept(point.name, entries)
        return registry

    def register(self, name: str, plugin: object) -> None:
        """Add a module or an object that implements some of the hooks."""
        self._accept(name, list(_offered(name, plugin)))

    def register_file(self, path: Path) -> str:
        """Run one Python file as a plugin, and return its name. Only the command line and your own code call this."""
        spec = spec_from_file_location(path.stem, path) if path.is_file() else None
        if spec is None or spec.loader is None:
            raise ZooError(f"the plugin {path} is not a .py file.")
        if (other := find_spec(path.stem)) and Path(other.origin or "").resolve() != path.resolve():
            raise ZooError(f"the plugin {path} has the name of the module '{path.stem}'. Rename it.")
        sys.path.append(str(path.resolve().parent))  # loader processes that start afresh must import it too
        module = sys.modules[path.stem] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            entries = list(_offered(path.stem, module))
        except Exception as error:
            raise ZooError(f"the plugin {path} did not load: {type(error).__name__}: {error}") from error
        self._accept(path.stem, entries)
        return path.stem

    def provided_by(self, plugin: str) -> list[Registration]:
        return [entry for kind in list(self._entries) for entry in self.entries(kind) if entry.plugin == plugin]

    def entries(self, kind: str) -> list[Registration]:
        return [entry for _, entry in sorted(self._entries[kind].items())]

    def describe(self, kind: str) -> list[dict[str, str]]:
        """The name and summary of everything of one kind, which may also be `plugin`."""
        if kind != "plugin":
            return [
                {"name": each.name, "kind": kind, "plugin": each.plugin, "summary": each.summary}
                for each in self.entries(kind)
            ]
        return [
            {"name": name, "kind": kind, "summary": f"Failed: {failure}" if failure else "Loaded."}
            for name, failure in self.plugins.items()
        ]

    def failures(self) -> list[str]:
        return [f"The plugin '{name}' did not load: {failure}" for name, failure in self.plugins.items() if failure]

    def components(self, kind: str) -> dict[str, Any]:
        """The options classes of one kind, by name."""
        return {entry.name: entry.value for entry in self.entries(kind)}

    def recipes(self) -> dict[str, Path]:
        return {entry.name: entry.value for entry in self.entries("recipe")}

    def models(self) -> dict[str, Path]:
        return {entry.name: entry.value for entry in self.entries("model")}

    def tracks(self) -> dict[str, Path]:
        return {entry.name: entry.value for entry in self.entries("track")}

    def default_model(self) -> str:
        if not (entry := self._entries["default"].get("model")):
            raise ZooError("no plugin provides a default model. Name a model.")
        return entry.value

    def _accept(self, plugin: str, entries: list[Registration]) -> None:
        for entry in entries:
            first = self._entries[entry.kind].setdefault(entry.name, entry)
            if first is not entry:
                raise ZooError(
                    f"the plugins '{first.plugin}' and '{plugin}' both provide the {entry.kind} "
                    f"'{entry.name}'. Uninstall one, or rename its {entry.kind}."
                )
        self.plugins.setdefault(plugin, None)


def _offered(name: str, plugin: object) -> Iterator[Registration]:
    manager = pluggy.PluginManager("analogyzoo")
    manager.add_hookspecs(Hooks)
    manager.register(plugin, name)
    manager.check_pending()  # refuses a misspelt hook
    for components in manager.hook.analogyzoo_components():
        for options in components:
            yield Registration(options.kind, options.model_fields["name"].default, name, options)
    for recipes in manager.hook.analogyzoo_recipes():
        yield from (Registration("recipe", path.stem, name, path) for path in recipes)
    for models in manager.hook.analogyzoo_models():
        yield from (Registration("model", path.name, name, path) for path in models)
    for model in manager.hook.analogyzoo_default_model():
        yield Registration("default", "model", name, model)
    for tracks in manager.hook.analogyzoo_tracks():
        yield from (Registration("track", path.name, name, path) for path in tracks)
    for formats in manager.hook.analogyzoo_formats():
        yield from (Registration("format", format.name, name, format) for format in formats)
    for formats in manager.hook.analogyzoo_grade_formats():
        yield from (Registration("grade format", format.name, name, format) for format in formats)
    for figures in manager.hook.analogyzoo_published():
        yield from (Registration("figure", f"{each.model} on {each.benchmark}", name, each) for each in figures)


@cache
def installed() -> Registry:
    """The registry of installed plugins, which every function uses unless it is given another."""
    return Registry.discover()
