"""A symbolic solver. It sees only the shapes, and accepts every rule that the context bears out."""

from collections.abc import Hashable, Sequence
from typing import Any

from analogyzoo_raven.layouts import RULED, TYPE, Component, Panel, Part
from analogyzoo_raven.rules import CARRY


def fits(components: Sequence[Component], panels: Sequence[Panel]) -> list[list[bool]]:
    """For each of the 8 choices: does it fit each component's layout, type, size and colour?"""
    columns: list[list[bool]] = []
    for component, parts in zip(components, zip(*panels, strict=True), strict=True):
        columns.append(_layout_fits(len(component.centres), parts))
        for look in RULED:
            values = [_value(part.looks[look]) for part in parts]
            expected = _rearranged(values)
            if all(isinstance(value, int) for value in values[:8]):
                expected |= _calculated(values, None if look == TYPE else CARRY.get(look, 0))
            columns.append([not expected or value in expected for value in values[8:]])  # no rule: noise
    return [list(choice) for choice in zip(*columns, strict=True)]


def _value(levels: tuple[int, ...]) -> Hashable:
    """The level that all the shapes share, or else all their levels."""
    return levels[0] if levels.count(levels[0]) == len(levels) else tuple(sorted(levels))


def _layout_fits(slots: int, parts: Sequence[Part]) -> list[bool]:
    if slots == 1:
        return [True] * 8
    sets = [frozenset(part.slots) for part in parts]
    a, b, c, d, e, f, g, h = sets[:8]
    places = _rearranged(sets)
    if (c, f) == (a | b, d | e):
        places.add(g | h)
    if (c, f) == (a - b, d - e):
        places.add(g - h)
    for step in (-2, -1, 1, 2) if len(a) == len(b) else ():
        moved = [frozenset((slot + step) % slots for slot in before) for before in (a, b, d, e, g, h)]
        if moved[:5] == [b, c, e, f, h]:
            places.add(moved[5])
    sizes = list(map(len, sets))
    counts = _calculated(sizes, carry=0) | _distributed(sizes)  # a constant layout fixes the slots too
    return [choice in places or len(choice) in counts for choice in sets[8:]]


def _rearranged(values: Sequence[Any]) -> set[Any]:
    """What constant and distribute-three predict, where they hold."""
    a, b, c, d, e, f, g, h = values[:8]
    return {h} if a == b == c and d == e == f and g == h else _distributed(values)


def _distributed(values: Sequence[Any]) -> set[Any]:
    a, b, c, *rest = values[:8]
    if len({a, b, c}) < 3:
        return set()
    return {b} if rest == [b, c, a, c, a] else {a} if rest == [c, a, b, b, c] else set()


def _calculated(values: Sequence[Any], carry: int | None) -> set[int]:
    """What progression and, given its `carry`, arithmetic predict, where they hold."""
    a, b, c, d, e, f, g, h = values[:8]
    expected = {2 * h - g} if 0 != b - a == c - b == e - d == f - e == h - g else set()
    if carry is not None:
        for sign in (1, -1):
            if c == a + sign * (b + carry) and f == d + sign * (e + carry):
                expected.add(g + sign * (h + carry))
    return expected
