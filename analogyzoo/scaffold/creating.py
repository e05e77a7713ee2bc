"""Starts a plugin from the files in `template/`."""

import re
from os import PathLike
from pathlib import Path
from string import Template

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import new_folder, write_text
from analogyzoo.recipe.registry import installed

FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "__init__.py": "$package/__init__.py",
    "encoder.py": "$package/encoder.py",
    "recipe.yaml": "$package/recipes/$name.yaml",
    "test_plugin.py": "tests/test_plugin.py",
}


def new_plugin(name: str, out: str | PathLike[str] | None = None) -> Path:
    """The plugin, its encoder and its recipe are all called `name`."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise ZooError(f"'{name}' cannot name a package. Use lower-case letters, digits and hyphens, as in my-encoder.")
    registry = installed()
    if name.replace("_", "-") in (*registry.plugins, *registry.components("encoder"), *registry.recipes()):
        raise ZooError(f"'{name}' is already a plugin, an encoder or a recipe. Choose another name.")
    words = {"name": name, "package": f"analogyzoo_{name.replace('-', '_')}", "Name": re.sub("[-_]", "", name.title())}
    path = Path(out or name).expanduser()
    with new_folder(path) as folder:
        for source, target in FILES.items():
            text = Path(__file__).with_name("template").joinpath(f"{source}.txt").read_text(encoding="utf-8")
            write_text(folder / Template(target).substitute(words), Template(text).substitute(words))
    return path
