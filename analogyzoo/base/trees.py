"""Nested settings, such as a recipe's, as dotted keys."""

from collections.abc import Sequence
from typing import Any


def flatten(settings: Any, key: str = "") -> dict[str, Any]:
    """`{"a": {"b": 1}}` becomes `{"a.b": 1}`. A list of mappings is entered by index; any other list is one value."""
    if isinstance(settings, list) and any(isinstance(item, dict) for item in settings):
        settings = dict(enumerate(settings))
    if not isinstance(settings, dict):
        return {key: settings}
    leaves: dict[str, Any] = {}
    for name, value in settings.items():
        leaves |= flatten(value, f"{key}.{name}" if key else str(name))
    return leaves


def differing_keys(alternatives: Sequence[dict[str, Any]]) -> list[str]:
    """The keys on which some flat settings disagree."""
    keys = dict.fromkeys(key for settings in alternatives for key in settings)
    return [key for key in keys if any(each.get(key) != alternatives[0].get(key) for each in alternatives)]


def as_typed(value: Any) -> str:
    """A value as it would be typed in an override."""
    if isinstance(value, list):
        return f"[{','.join(map(as_typed, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_typed(item)}" for key, item in value.items()) + "}"
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)
