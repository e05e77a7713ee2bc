"""Laying one recipe over another."""

from typing import Any

from analogyzoo.base.errors import ZooError
from analogyzoo.recipe.yaml import MAX_DEPTH


def merge(base: Any, change: Any, key: str = "") -> Any:
    """Mappings merge key by key, and anything else replaces. A new `name` drops the old component's options.

    A mapping of indices changes single items of a list.
    """
    if not isinstance(change, dict):
        return change
    if isinstance(base, list) and "name" not in change:
        return _merge_items(base, change, key)
    if isinstance(base, str):  # a component's bare name
        base = {"name": base}
    if not isinstance(base, dict) or (_is_renamed(base, change) and key != "train.optimizer"):
        base = {}
    return base | {name: merge(base.get(name), value, f"{key}.{name}".lstrip(".")) for name, value in change.items()}


def nest(key: str, value: Any) -> dict[str, Any]:
    """`nest("a.b", 1)` is `{"a": {"b": 1}}`."""
    if key.count(".") > MAX_DEPTH:
        raise ZooError(f"the key {key[:40]}... is nested deeper than the limit of {MAX_DEPTH} levels.")
    head, _, rest = key.partition(".")
    return {head: nest(rest, value) if rest else value}


def _is_renamed(base: dict[str, Any], change: dict[str, Any]) -> bool:
    return "name" in change and "name" in base and change["name"] != base["name"]


def _merge_items(items: list[Any], change: dict[Any, Any], key: str) -> list[Any]:
    merged = list(items)
    for index, value in change.items():
        if not (str(index).isdecimal() and int(index) < len(items)):
            raise ZooError(
                f"{key}.{index}: `{key}` is a list of {len(items)}. Name an item by its index from 0, "
                "or replace the whole list."
            )
        merged[int(index)] = merge(merged[int(index)], value, f"{key}.{index}")
    return merged
