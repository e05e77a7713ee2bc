"""Fills a grid with one attribute's values, so that they follow a rule and leave one answer."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from analogyzoo.plugin import Grid
from analogyzoo_figures.readings import LOGIC, Scale, predictions

Cells = tuple[int, ...]
"""A value for every cell of the grid, in reading order."""
TRIES = 400
"""How many grids are drawn to list those that a rule allows."""
ODDS = {"progression": 3, "arithmetic": 2, "reflection": 4, "diagonals": 2}
"""How often a rule is chosen, where the others have 1."""


class Rule(NamedTuple):
    name: str
    variant: str = ""
    down: bool = False
    """It runs down the columns."""

    def __str__(self) -> str:
        return self.variant if self.name == "logic" else self.name


CONSTANT = Rule("constant")


def choose_rule(random: Random, scale: Scale, grid: Grid) -> Rule:
    rules, odds = _menu(scale, grid)
    return random.choices(rules, odds)[0]


def follow(random: Random, rule: Rule, scale: Scale, grid: Grid) -> tuple[Cells, list[int]]:
    """The grid's values, and other values that its last cell was just as likely to have, in a random order."""
    if rule == CONSTANT:
        value, *others = random.sample(range(scale.size), scale.size)
        return (value,) * (grid.context + 1), others
    by_ending = _grids(rule, scale, grid)
    ending, *others = random.sample(list(by_ending), len(by_ending))
    cells = random.choice(by_ending[ending])
    if scale.kind == "nominal":  # a value that the grid shows is harder to rule out, and the choices cannot tell
        others.sort(key=lambda value: value not in cells)
    return cells, others


def follow_with_parts(random: Random, rule: Rule, scale: Scale, grid: Grid, ending: int) -> Cells | None:
    """Sets of parts that end in a given one. None if a few tries find no grid with one reading."""
    if rule == CONSTANT:
        return (ending,) * (grid.context + 1)
    for _ in range(20):
        if rule.name == "edit":
            cells = _edited(random, scale.size, grid, ending)
        elif rule.variant == "table":
            cells = _table(random, scale.size, ending)
        else:
            results = [*(random.getrandbits(scale.size) for _ in range(grid.rows - 1)), ending]
            cells = _turned([_operands(random, rule.variant, scale.size, result) for result in results], rule.down)
        if (
            cells.count(0) < 2
            and len(set(cells)) > min(3, grid.context - 2)
            and predictions(cells[:-1], grid, scale) == {ending}
        ):
            return cells
    return None


@cache
def _menu(scale: Scale, grid: Grid) -> tuple[list[Rule], list[float]]:
    directions = (False, True) if grid == (3, 3) else (False,)
    if scale.kind == "set":
        logic = [Rule("logic", name, down) for name in LOGIC for down in directions]
        logic += [Rule("logic", "table")] * (grid == (3, 3))
        rules = [Rule("edit"), *logic] if grid.columns == 3 else [Rule("edit")]
        return rules, [len(logic) / 3 if rule.name == "edit" else 0.5 if rule.down else 1 for rule in rules]
    rules = [Rule("rows"), Rule("columns"), Rule("shuffle"), Rule("diagonals"), Rule("diagonals", "rising")]
    if scale.kind in ("ordinal", "count", "turn", "ring"):
        rules += [Rule("progression", variant, down) for variant in ("", "both ways") for down in directions]
    if scale.kind == "count":
        rules += [
            Rule("arithmetic", variant, down) for variant in ("sum", "difference", "table") for down in directions
        ]
    if scale.kind == "mirror":
        rules.append(Rule("reflection"))
    rules = [rule for rule in rules if len(_grids(rule, scale, grid)) > 1]
    names = [rule.name for rule in rules]
    return rules, [ODDS.get(name, 1) / names.count(name) for name in names]


@cache
def _grids(rule: Rule, scale: Scale, grid: Grid) -> dict[int, list[Cells]]:
    """Those that follow the rule and have one reading, by their last value."""
    random = Random(0)
    drawn = (_turned(_draw(random, rule, scale, grid), rule.down) for _ in range(TRIES))
    by_ending = defaultdict(list)
    for cells in dict.fromkeys(drawn):
        in_range = len(cells) == grid.context + 1 and min(cells) >= 0 and max(cells) < scale.size
        if in_range and len(set(cells)) > 1 and predictions(cells[:-1], grid, scale) == {cells[-1]}:
            by_ending[cells[-1]].append(cells)
    return dict(by_ending)


def _draw(random: Random, rule: Rule, scale: Scale, grid: Grid) -> list[Sequence[int]]:
    """Rows that follow the rule. They may leave the scale, or be of the wrong length."""
    rows, columns = grid
    values = random.choices(range(scale.size), k=3) if scale.size < 3 else random.sample(range(scale.size), 3)
    match rule.name:
        case "rows":
            return [[value] * columns for value in values[:rows]]
        case "columns":
            return [values[:columns]] * rows
        case "shuffle":
            return [random.sample(values[:columns], columns) for _ in range(rows)]
        case "diagonals":
            slope = 1 if rule.variant else -1
            return [[values[(column + slope * row) % 3] for column in range(3)] for row in range(3)]
        case "reflection":
            flips = [0, *random.choices(range(1, 4), k=columns - 1)]
            return [[start ^ flip for flip in flips] for start in random.choices(range(4), k=rows)]
        case "progression":
            return _progression(random, scale, grid, both_ways=bool(rule.variant))
    return _arithmetic(random, rule.variant, grid)


def _progression(random: Random, scale: Scale, grid: Grid, both_ways: bool) -> list[Sequence[int]]:
    goes_round = scale.kind in ("turn", "ring")
    steps = [-2, -1, 1, 2] if scale.size > 5 else [-1, 1]
    step = random.choice([*steps, scale.size // 2] if goes_round and grid.columns == 2 else steps)
    span = step * (grid.columns - 1)
    possible = range(scale.size) if goes_round else range(max(0, -span), scale.size - max(0, span))
    starts = random.choices(possible, k=grid.rows)
    if both_ways:
        step_down = random.choice(steps)
        starts = [starts[0] + step_down * row for row in range(grid.rows)]
    rows = [[start + step * column for column in range(grid.columns)] for start in starts]
    return [[value % scale.size if goes_round else value for value in row] for row in rows]


def _arithmetic(random: Random, variant: str, grid: Grid) -> list[Sequence[int]]:
    """Worked out on counts, and given as values from 0."""
    if variant == "table":
        factors = random.choice([[1, 2, 3], [3, 2, 1]])[: grid.columns]
        rows = [[first * factor for factor in factors] for first in random.sample([1, 2, 3], grid.rows)]
    else:
        pairs = [(random.randint(1, 4), random.randint(1, 4)) for _ in range(grid.rows)]
        rows = [[a, b, a + b] if variant == "sum" else [a + b, a, b] for a, b in pairs]
    return [[count - 1 for count in row] for row in rows]


def _operands(random: Random, operation: str, parts: int, result: int) -> Sequence[int]:
    """A row that ends in `result`. Each part is chosen among the ways to get it."""
    a = b = 0
    for part in range(parts):
        in_a, in_b = random.choice(_WAYS[operation][result >> part & 1])
        a |= in_a << part
        b |= in_b << part
    return a, b, result


_WAYS = {
    name: [[pair for pair in product((0, 1), repeat=2) if operation(*pair) == result] for result in (0, 1)]
    for name, operation in LOGIC.items()
}


def _table(random: Random, parts: int, ending: int) -> Cells:
    """Each cell of a 3x3 grid lays the first of its row over the first of its column."""
    side, top = _operands(random, "OR", parts, ending)[:2]
    corner = side & top & random.getrandbits(parts)
    sides, tops = ([corner, corner | last & random.getrandbits(parts), last] for last in (side, top))
    return tuple(first | above for first in sides for above in tops)


def _edited(random: Random, parts: int, grid: Grid, ending: int) -> Cells:
    """Each part stays, or comes or goes at one step along the rows, or does so at one step down the columns."""
    along = [0] * grid.columns
    down = [0] * grid.rows
    growing = random.choice([None, 0, 1])  # parts may only go, or only come
    for part in range(parts):
        lines = random.choice([along, along, down, down, []])
        if lines and growing in (None, ending >> part & 1):
            for before in range(random.randrange(1, len(lines))):
                lines[before] |= 1 << part
    return tuple(ending ^ across ^ below for below in down for across in along)


def _turned(rows: Sequence[Sequence[int]], down: bool) -> Cells:
    lines = zip(*rows, strict=True) if down else rows
    return tuple(value for line in lines for value in line)
