"""KiVA's concepts, and what each does to the state of a panel."""

import math
import operator
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

Matrix = tuple[float, float, float, float]
"""A 2 x 2 matrix, row by row, on (x, y) with y pointing down."""
Change = dict[str, str]
"""The parameter of each domain that changes. Domains apply in the order of `DOMAINS`."""

DOMAINS = REFLECT, ROTATION, RESIZING, COLOUR, COUNTING = (
    "Reflect",
    "Rotation",
    "Resizing",
    "Colour",
    "Counting",
)
EASY = "kiva"
FUNCTIONS = "kiva-functions"
COMPOSITE = "kiva-functions-compositionality"
MAX_COUNT = 9
PARAMETERS = {
    COUNTING: ("+1", "+2", "-1", "-2", "x2", "x3", "d2", "d3"),
    REFLECT: ("X", "Y", "XY"),
    RESIZING: ("0.5XY", "2XY", "0.5X", "2X", "0.5Y", "2Y"),
    ROTATION: ("+90", "-90", "180", "+45", "-45", "+135", "-135"),
    COLOUR: ("Red", "Green", "Blue", "Yellow", "Grey"),
}
HALF_TURN = {"Rotation180", "ReflectXY"}
"""Two names for one change."""
_OPERATIONS = {"+": operator.add, "-": operator.sub, "x": operator.mul, "d": operator.truediv}
_EASY_COUNTS = {COUNTING: 4, REFLECT: 2, RESIZING: 2, ROTATION: 3, COLOUR: 3}
EASY_PARAMETERS = {domain: PARAMETERS[domain][:count] for domain, count in _EASY_COUNTS.items()}


class Concept(NamedTuple):
    level: str
    change: Change

    @property
    def domain(self) -> str:
        return ",".join(sorted(self.change))

    @property
    def changes_pose(self) -> bool:
        return REFLECT in self.change or ROTATION in self.change

    @property
    def name(self) -> str:
        return ",".join(domain + parameter for domain, parameter in sorted(self.change.items()))


class PanelState(NamedTuple):
    """All that a panel shows of its object."""

    matrix: Matrix = (1, 0, 0, 1)
    copies: int = 1
    tint: str | None = None

    def after(self, change: Change) -> PanelState:
        matrix = self.matrix
        for domain in (REFLECT, ROTATION, RESIZING):
            if domain in change:
                matrix = _product(_matrix_of(domain, change[domain]), matrix)
        count = counted(self.copies, change[COUNTING]) if COUNTING in change else self.copies
        return PanelState(matrix, count, change.get(COLOUR, self.tint))


def shows_any(change: Change, items: Iterable[str]) -> bool:
    """Whether it has all the parts of some item. A part is a domain, or a domain with its parameter."""
    parts = {*change, *(domain + parameter for domain, parameter in change.items())}
    if ROTATION in change:  # a wrong option may be written as +270
        degrees = (int(change[ROTATION]) + 135) % 360 - 135
        parts.add(f"{ROTATION}{degrees:+}".replace("+180", "180"))
    if parts & HALF_TURN:
        parts |= HALF_TURN | ({ROTATION} if REFLECT in change else set())
    return any({part.strip() for part in item.split(",")} <= parts for item in items)


def counted(count: int, parameter: str) -> int:
    """The new count, or 0 if it is no whole number from 1 to 9."""
    result = _OPERATIONS[parameter[0]](count, int(parameter[1:]))
    return int(result) if result in range(1, MAX_COUNT + 1) else 0


def scales_of(parameter: str) -> tuple[float, float]:
    """What a Resizing parameter such as `2X` multiplies width and height by."""
    factor = float(parameter.rstrip("XY"))
    return factor if "X" in parameter else 1.0, factor if "Y" in parameter else 1.0


def pose_of(change: Change) -> int:
    """0-7 are clockwise turns in steps of 45 degrees; 8-15 are those after swapping left and right."""
    mirrored, turns = {None: (0, 0), "Y": (1, 0), "X": (1, 4), "XY": (0, 4)}[change.get(REFLECT)]
    return 8 * mirrored + (turns + int(change.get(ROTATION, 0)) // 45) % 8


@cache
def _matrix_of(domain: str, parameter: str) -> Matrix:
    if domain == REFLECT:  # X turns the object upside down
        return -1 if "Y" in parameter else 1, 0, 0, -1 if "X" in parameter else 1
    if domain == RESIZING:
        width, height = scales_of(parameter)
        return width, 0, 0, height
    angle = math.radians(int(parameter))  # positive is clockwise
    return math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle)


@cache
def _product(left: Matrix, right: Matrix) -> Matrix:
    (a, b, c, d) = left
    (e, f, g, h) = right
    w, x, y, z = (round(entry, 6) + 0.0 for entry in (a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h))
    return w, x, y, z


def _concepts(level: str, parameters: dict[str, tuple[str, ...]], *groups: tuple[str, ...]) -> list[Concept]:
    return [
        Concept(level, dict(zip(domains, chosen, strict=True)))
        for domains in groups
        for chosen in product(*(parameters[domain] for domain in domains))
    ]


def _concept_sets() -> dict[str, list[Concept]]:
    challenge = PARAMETERS | {REFLECT: EASY_PARAMETERS[REFLECT]}
    singles = [(COUNTING,), (REFLECT,), (RESIZING,), (ROTATION,)]
    pairs = [(COUNTING, REFLECT), (COUNTING, RESIZING), (COUNTING, ROTATION), (REFLECT, RESIZING)]
    sets = {
        "challenge": _concepts(EASY, EASY_PARAMETERS, *singles)
        + _concepts(FUNCTIONS, challenge, *singles)
        + _concepts(COMPOSITE, challenge, *pairs)
        + _concepts(COMPOSITE, EASY_PARAMETERS, (RESIZING, ROTATION)),
        "colour": _concepts(EASY, EASY_PARAMETERS, (COLOUR,)) + _concepts(FUNCTIONS, PARAMETERS, (COLOUR,)),
        "rotation": _concepts(FUNCTIONS, PARAMETERS, (ROTATION,)),
        "kiva": _concepts(EASY, EASY_PARAMETERS, *singles, (COLOUR,)),
        "kiva-adults": _concepts(FUNCTIONS, PARAMETERS, *singles, (COLOUR,)),
    }
    full = _concepts(FUNCTIONS, PARAMETERS, *singles) + _concepts(COMPOSITE, PARAMETERS, *pairs, (RESIZING, ROTATION))
    sets["extra"] = [concept for concept in full if concept not in sets["challenge"]]
    sets["poses"] = [each for each in sets["challenge"] if each.changes_pose and COUNTING not in each.change]
    return sets


CONCEPT_SETS = _concept_sets()
