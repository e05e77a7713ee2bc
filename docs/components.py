"""Prints components.md from the registry: python docs/components.py > docs/components.md"""

import ast
import inspect
from collections import defaultdict
from functools import cache
from itertools import pairwise

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_json

from analogyzoo.recipe.registry import installed

KINDS = {
    "encoder": "Encoders",
    "reasoner": "Reasoners",
    "loss": "Losses",
    "benchmark": "Benchmarks",
    "solver": "Solvers",
}
EVERYWHERE = ("name", "mix", "weight", "disturb")


@cache
def remarks(options: type) -> dict[str, str]:
    """The docstring below each field of a class or of its bases."""
    found = {}
    for base in reversed(options.__mro__):
        if issubclass(base, BaseModel) and base.__module__.startswith("analogyzoo"):
            classes = (node for node in module_of(base).body if getattr(node, "name", None) == base.__name__)
            for field, text in (pair for node in classes for pair in pairwise(node.body)):
                if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr):
                    found[field.target.id] = text.value.value
    return found


@cache
def module_of(options: type) -> ast.Module:
    return ast.parse(inspect.getsource(inspect.getmodule(options)))


def shown(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    text = default.name if hasattr(default, "kind") else to_json(default).decode().replace('"', "").replace(",", ", ")
    return f"`{text}`" if len(text) < 70 else "see `analogyzoo show`"


def page() -> str:
    lines = ["# Components", "", "Generated from the registry by `docs/components.py`."]
    for kind, heading in KINDS.items():
        lines += ["", f"## {heading}"]
        families = defaultdict(list)
        for entry in installed().entries(kind):
            families[entry.name.partition("/")[0]].append(entry)
        for entry, *others in families.values():
            lines += ["", f"### {entry.name.partition('/')[0]}", "", entry.summary]
            if others:
                lines += ["", ", ".join(f"`{each.name}`" for each in (entry, *others))]
            notes = remarks(entry.value)
            rows = [
                f"| `{name}` | {shown(field)} | {notes.get(name, '')} |"
                for name, field in entry.value.model_fields.items()
                if name not in EVERYWHERE
            ]
            lines += ["", "| Option | Default | |", "|---|---|---|", *rows] if rows else []
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
