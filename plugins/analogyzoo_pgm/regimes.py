"""What each of PGM's eight regimes keeps for its test split.

DeepMind never published which triples and pairs it held out, so those three lists are our own.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random

from analogyzoo.data import digest
from analogyzoo_pgm.triples import LOGIC, MOST_TRIPLES, TRIPLES, UNION, Triple

Structure = tuple[Triple, ...]
COUNT_ODDS = (3426, 1355, 213, 6)
"""Of one to four triples, as counted in 5,000 of PGM's neutral test puzzles."""
ONE_LINE = Triple("line", "type", UNION)
TEN_LEVELS = tuple(range(10))

HELD_OUT_TRIPLES = {
    "shape size OR",
    "shape colour consistent union",
    "shape type XOR",
    "shape number progression",
    "shape position AND",
    "line colour progression",
    "line type OR",
}
HELD_OUT_ATTRIBUTE_PAIRS = [
    {"shape size", "shape colour"},
    {"shape type", "line colour"},
    {"shape number", "line type"},
    {"shape position", "shape type"},
]


def can_meet(triples: Sequence[Triple]) -> bool:
    """No puzzle has two triples on attributes of one name, nor number with position.

    Nor can a consistent union of line types, which has one line in a panel, show a set of line colours.
    """
    if ONE_LINE in triples and any(each.aspect == "line colour" and each.relation in LOGIC for each in triples):
        return False
    names = {"number" if triple.attribute == "position" else triple.attribute for triple in triples}
    return len(names) == len(triples)


@cache
def held_out_triple_pairs() -> Sequence[Structure]:
    """The 40 with the lowest hashes."""
    return sorted(filter(can_meet, combinations(TRIPLES, 2)), key=digest)[:40]


def choose_structure(random: Random, regime: str, testing: bool) -> Structure:
    by_count = _structures(regime, testing)
    odds = [odds if structures else 0 for odds, structures in zip(COUNT_ODDS, by_count, strict=True)]
    [structures] = random.choices(by_count, odds)
    return random.choice(structures)


def levels(regime: str, testing: bool) -> tuple[int, ...]:
    """The sizes and greys that a split may show."""
    if regime == "interpolation":
        return TEN_LEVELS[1::2] if testing else TEN_LEVELS[::2]
    if regime == "extrapolation":
        return TEN_LEVELS[5:] if testing else TEN_LEVELS[:5]
    return TEN_LEVELS


@cache
def _structures(regime: str, testing: bool) -> list[list[Structure]]:
    """All that a split may have, by their number of triples."""
    return [
        [each for each in combinations(TRIPLES, count) if can_meet(each) and _belongs(each, regime, testing)]
        for count in range(1, MOST_TRIPLES + 1)
    ]


def _belongs(structure: Structure, regime: str, testing: bool) -> bool:
    aspects = {triple.aspect for triple in structure}
    match regime:
        case "neutral":
            return True
        case "interpolation" | "extrapolation":
            return any(triple.attribute in ("colour", "size") for triple in structure)
        case "held-out-shape-colour":
            is_held_out = "shape colour" in aspects
        case "held-out-line-type":
            is_held_out = "line type" in aspects
        case "held-out-triples":
            is_held_out = any(str(triple) in HELD_OUT_TRIPLES for triple in structure)
        case "held-out-triple-pairs":
            is_held_out = any(pair in held_out_triple_pairs() for pair in combinations(structure, 2))
        case _:
            is_held_out = any(pair <= aspects for pair in HELD_OUT_ATTRIBUTE_PAIRS)
    return is_held_out == testing and (len(structure) > 1 or not regime.endswith("pairs"))
