"""The hooks that a plugin may implement. Each is optional."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from analogyzoo.options import Component

hookspec = pluggy.HookspecMarker("analogyzoo")
hookimpl = pluggy.HookimplMarker("analogyzoo")


class Hooks:
    @hookspec
    def analogyzoo_components(self) -> Iterable[type[Component]]:
        """The options classes of the plugin's encoders, reasoners, losses and benchmarks."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_recipes(self) -> Iterable[Path]:
        """Recipe files. Each is known by its stem, and described by its first comment."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_models(self) -> Iterable[Path]:
        """Bundled model folders. Each is known by its name."""
        raise NotImplementedError
