"""A hash of what some code does, so that nothing that other code made is taken from a cache."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

from analogyzoo.base.cache import memoised
from analogyzoo.base.storage import digest

INSTALLED = [Path(sysconfig.get_path(name)) for name in ("purelib", "platlib")]
DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


@cache
def code_digest(*modules: str) -> str:
    """Covers these modules and all that they import, libraries aside. Comments, docstrings and layout do not count.

    A module may be given as `package.module:name`.
    """
    waiting = [module.partition(":")[0] for module in modules]
    own_packages = {_package(module) for module in waiting}
    digests: dict[str, str] = {}
    while waiting:
        module = waiting.pop()
        if module in digests or not (file := _file_of(module)):
            continue
        digests[module], imported = _summary(module, file)
        waiting += [name for name in imported if _package(name) in own_packages or not _is_library(_package(name))]
    return digest(digests)


def _package(module: str) -> str:
    return module.partition(".")[0]


@cache
def _is_library(package: str) -> bool:
    if package.startswith("analogyzoo"):
        return False
    file = None if package in sys.stdlib_module_names else _file_of(package)
    return file is None or "site-packages" in file.parts or any(map(file.is_relative_to, INSTALLED))


@cache
def _file_of(module: str) -> Path | None:
    """Found without importing anything, which could load torch."""
    package, *below = module.split(".")
    if package in sys.modules:
        origin = getattr(sys.modules[package], "__file__", None)
    else:
        origin = getattr(find_spec(package), "origin", None)
    if not origin or not origin.endswith(".py"):
        return None
    if not below:
        return Path(origin)
    if Path(origin).name != "__init__.py":
        return None
    path = Path(origin).parent.joinpath(*below)
    return next(filter(Path.is_file, [path / "__init__.py", path.with_suffix(".py")]), None)


@cache
def _summary(module: str, file: Path) -> tuple[str, list[str]]:
    """The hash of one file's syntax tree, and the names that it imports."""
    source = file.read_bytes()
    parent = module if file.name == "__init__.py" else module.rpartition(".")[0]

    def summarise() -> tuple[str, list[str]]:
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, DOCUMENTED):
                node.body = [statement for statement in node.body if _has_effect(statement)]
        return digest(ast.unparse(tree)), sorted(set(_imports(tree, parent)))

    return memoised(digest("code", module, source), summarise)


def _has_effect(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant()) | ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return False
    return True


def _imports(tree: ast.AST, parent: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), parent)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)  # each may be a module itself
