"""PGM's relations. An attribute of a panel is the set of values that it shows, held as the bits of an integer."""

import operator
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import NamedTuple

from analogyzoo_pgm.triples import AND, LOGIC, OR, PROGRESSION, UNION, XOR

OPERATIONS = {XOR: operator.xor, OR: operator.or_, AND: operator.and_}
Line = tuple[int, int, int]
WRONG_VALUES = 7


class Domain(NamedTuple):
    """What an attribute may be in one puzzle."""

    values: tuple[int, ...]
    fewest: int
    most: int
    """The fewest and the most values in one panel, under a logical relation."""


def fill(random: Random, relation: str, domain: Domain) -> tuple[list[int], list[int]]:
    """Nine sets whose rows show this relation and no other, and up to seven wrong sets for the last."""
    while True:
        if relation == UNION:
            three = [1 << value for value in random.sample(domain.values, 3)]
            cells = [each for _ in range(3) for each in random.sample(three, 3)]
        else:
            cells = [each for _ in range(3) for each in _line(random, relation, domain)]
        if shown_relations(*cells[:6]) == [relation] and not shown_in_columns(cells):
            return cells, _wrong_sets(random, relation, domain, right=cells[8])


def shown_relations(a: int, b: int, c: int, d: int, e: int, f: int) -> list[str]:
    """Those that hold in both of two lines. What stays the same, or is absent, shows none."""
    if a == b or d == e or not (a and b and c and d and e and f):
        return []
    found = [name for name, operation in OPERATIONS.items() if operation(a, b) == c and operation(d, e) == f]
    if (a | b | c).bit_count() == 3 == a.bit_count() + b.bit_count() + c.bit_count():  # three single values
        if {a, b, c} == {d, e, f}:
            found.append(UNION)
        if a < b < c and d < e < f:
            found.append(PROGRESSION)
    return found


def shown_in_columns(cells: Sequence[int]) -> list[str]:
    return shown_relations(cells[0], cells[3], cells[6], cells[1], cells[4], cells[7])


def shows_a_relation(cells: Sequence[int]) -> bool:
    """In the rows or the columns of a grid's first eight cells."""
    return bool(shown_relations(*cells[:6]) or shown_in_columns(cells))


@cache
def subsets(values: tuple[int, ...], size: int) -> list[int]:
    return [sum(1 << value for value in chosen) for chosen in combinations(values, size)]


def _line(random: Random, relation: str, domain: Domain) -> Line:
    values, fewest, most = domain
    if relation == PROGRESSION:
        start = random.randrange(len(values) - 2)
        return 1 << values[start], 1 << values[start + 1], 1 << values[start + 2]
    # Both operands come from a few values, or they would seldom overlap.
    universes = subsets(values, min(most + 1, len(values)))
    operation = OPERATIONS[relation]
    sizes = range(fewest, most + 1)
    while True:
        universe = random.choice(universes)
        a = random.getrandbits(10) & universe
        b = random.getrandbits(10) & universe
        c = operation(a, b)
        if a != b and a.bit_count() in sizes and b.bit_count() in sizes and c.bit_count() in sizes:
            return a, b, c


def _wrong_sets(random: Random, relation: str, domain: Domain, right: int) -> list[int]:
    """Where there are enough, sets that might have ended such a line, so that the right one is not special."""
    if relation in LOGIC:
        found = {right: None}
        for _ in range(4 * WRONG_VALUES):
            found[_line(random, relation, domain)[2]] = None
            if len(found) > WRONG_VALUES:
                break
        return list(found)[1:]
    first_end = 2 if relation == PROGRESSION else 0
    ends = random.sample(domain.values[first_end:], len(domain.values) - first_end)
    singles = [1 << value for value in (*ends, *domain.values[:first_end])]
    return [single for single in singles if single != right][:WRONG_VALUES]
