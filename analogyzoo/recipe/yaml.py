"""Reads and writes YAML. A file may be a stranger's, so its size and shape are checked before it is built."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import write_text

MAX_BYTES = 100_000
MAX_DEPTH = 20
MAX_VALUES = 10_000


def read_yaml(path: Path, origin: str | None = None) -> Any:
    with path.open("rb") as file:
        return parse_yaml(file.read(MAX_BYTES + 1), origin or str(path))


def parse_yaml(source: str | bytes, origin: str) -> Any:
    """`origin` names the source in errors."""
    if len(source) > MAX_BYTES:
        raise ZooError(f"{origin}: larger than the limit of {MAX_BYTES:,} bytes.")
    try:
        _check_shape(source, origin)
        return YAML(typ="safe", pure=True).load(source)
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", error)
        place = f"{origin}, line {mark.line + 1}" if mark else origin
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(problem) else ""
        raise ZooError(f"{place}: not valid YAML: {problem}.{hint}") from None


def format_yaml(settings: Any) -> str:
    yaml = YAML()
    yaml.width = 4096
    text = io.StringIO()
    yaml.dump(settings, text)
    return text.getvalue()


def update_yaml(path: Path, settings: dict[str, Any]) -> None:
    """Bring a file's values up to `settings`, and keep any comments in it."""
    write_text(path, format_yaml(_updated(YAML().load(path), settings)))


def _updated(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            old[key] = _updated(old.get(key), value)
        return old
    return old if old == new else new


def _check_shape(source: str | bytes, origin: str) -> None:
    """Counts values and levels as they would be with every alias written out."""
    values = 0
    entered: list[tuple[str | None, int]] = []  # each open collection's anchor, and the values before it
    deepest: list[int] = []  # the deepest level within each open collection
    anchors: dict[str | None, tuple[int, int]] = {}  # the values and the levels of each closed one
    for event in YAML(typ="safe", pure=True).parse(source):
        place = f"{origin}, line {event.start_mark.line + 1}"
        level = len(entered)
        if isinstance(event, CollectionStartEvent):
            entered.append((event.anchor, values))
            deepest.append(level)
            values += 1
        elif isinstance(event, CollectionEndEvent):
            anchor, before = entered.pop()
            anchors[anchor] = values - before, deepest.pop() - len(entered)
        elif isinstance(event, ScalarEvent):
            values += 1
        elif isinstance(event, AliasEvent):
            if any(anchor == event.anchor for anchor, _ in entered):
                raise ZooError(f"{place}: *{event.anchor} contains itself, past the limit of {MAX_DEPTH} levels.")
            size, levels = anchors.get(event.anchor, (1, 0))
            values += size
            level += levels
        deepest = [max(known, level) for known in deepest]
        if level > MAX_DEPTH:
            raise ZooError(f"{place}: nested deeper than the limit of {MAX_DEPTH} levels.")
        if values > MAX_VALUES:
            raise ZooError(f"{place}: more than the limit of {MAX_VALUES:,} values, counting those of aliases.")
