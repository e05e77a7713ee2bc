"""Every way in which a person might read one attribute of a grid. A puzzle is kept only if they all agree."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from analogyzoo.plugin import Grid

Line = Sequence[int]
LOGIC: dict[str, Callable[[int, int], int]] = {
    "OR": operator.or_,
    "AND": operator.and_,
    "XOR": operator.xor,
    "minus": lambda a, b: a & ~b,
}
ARITHMETIC = (operator.add, operator.sub, operator.mul, lambda a, b: b - a)


class Scale(NamedTuple):
    """The values of an attribute, from 0 to `size` - 1.

    - `nominal` ones have no order, and `ordinal` ones have even steps. A `count` stands for one more than its value.
    - A `turn` and a `ring` go round. A step on a ring may also be seen as a reflection.
    - A `mirror` has one bit for each axis, and a `set` one for each of `size` parts.
    """

    kind: Literal["nominal", "ordinal", "count", "turn", "ring", "mirror", "set"]
    size: int


def predictions(context: Line, grid: Grid, scale: Scale) -> set[float]:
    """What the missing cell would be, under each rule that the other cells bear out."""
    rows = [context[start : start + grid.columns] for start in range(0, grid.context, grid.columns)]
    columns = [context[start :: grid.columns] for start in range(grid.columns)]
    return {value for *full, last in (rows, columns) for value in _along(full, last, scale)}


def _along(full: Sequence[Line], last: Line, scale: Scale) -> Iterator[float]:
    """From the complete lines and the one that lacks its end."""
    if all(len(set(line)) == 1 for line in (*full, last)):
        yield last[0]
    members = set(full[0])
    is_shuffled = len(members) == len(full[0]) and all(set(line) == members for line in full)
    if is_shuffled and len(missing := members - set(last)) == 1:
        yield missing.pop()
    if scale.kind in ("ordinal", "count", "turn", "ring"):
        yield from _by_steps(full, last, scale)
    if scale.kind == "count":
        yield from (count - 1 for count in _by_arithmetic([[each + 1 for each in line] for line in (*full, last)]))
    if scale.kind in ("mirror", "set"):
        changes = [[line[0] ^ each for each in line] for line in full]
        if all(own == changes[0] for own in changes) and [last[0] ^ each for each in last] == changes[0][:-1]:
            yield last[0] ^ changes[0][-1]
    if scale.kind == "set" and len(last) == 2:
        top = full[0]
        if all(each == line[0] | above for line in (*full, last) for each, above in zip(line, top, strict=False)):
            yield last[0] | top[-1]
        yield from (operation(*last) for operation in LOGIC.values() if all(operation(a, b) == c for a, b, c in full))


def _by_steps(full: Sequence[Line], last: Line, scale: Scale) -> Iterator[int]:
    def wrap(value: int) -> int:
        return value % scale.size if scale.kind in ("turn", "ring") else value

    steps = [[wrap(after - before) for before, after in pairwise(line)] for line in (*full, last)]
    if all(own == steps[0][: len(own)] for own in steps):  # every line takes the same steps
        yield wrap(last[-1] + steps[0][-1])
    if len(last) == 2 and all(len(set(own)) == 1 for own in steps):  # each line takes even steps of its own
        yield wrap(last[-1] + steps[-1][0])
    is_moved = any(line[0] != line[-1] for line in full)
    if scale.kind == "ring" and len(last) == 1 and is_moved and len({wrap(sum(line)) for line in full}) == 1:
        yield wrap(sum(full[0]) - last[0])


def _by_arithmetic(lines: list[list[int]]) -> Iterator[float]:
    *full, last = lines
    ratios = [[each / line[0] for each in line] for line in lines]
    if all(own == ratios[0][: len(own)] for own in ratios) and (last[0] * ratios[0][-1]).is_integer():
        yield last[0] * ratios[0][-1]
    if len(last) == 2:
        yield from (operation(*last) for operation in ARITHMETIC if all(operation(a, b) == c for a, b, c in full))
