"""PGM's vocabulary. A triple is an object, one of its attributes, and a relation that holds on it."""

from collections.abc import Iterable
from typing import NamedTuple

OBJECTS = ("shape", "line")
ATTRIBUTES = ("colour", "number", "position", "size", "type")
RELATIONS = PROGRESSION, XOR, OR, AND, UNION = ("progression", "XOR", "OR", "AND", "consistent union")
LOGIC = (XOR, OR, AND)
BITS = (*OBJECTS, *ATTRIBUTES, *RELATIONS)
"""What each of a triple's 12 bits stands for in PGM's files."""
MOST_TRIPLES = 4


class Triple(NamedTuple):
    object: str
    attribute: str
    relation: str

    @property
    def aspect(self) -> str:
        return f"{self.object} {self.attribute}"

    def __str__(self) -> str:
        return " ".join(self)


ALLOWED = {
    "shape size": RELATIONS,
    "shape colour": RELATIONS,
    "shape type": RELATIONS,
    "shape number": (PROGRESSION, UNION),
    "shape position": LOGIC,
    "line colour": RELATIONS,
    "line type": (*LOGIC, UNION),
}
TRIPLES = [Triple._make([*aspect.split(), relation]) for aspect in ALLOWED for relation in ALLOWED[aspect]]


def slices_of(words: Iterable[str], count: int) -> dict[str, str]:
    """From the objects, attributes and relations of a puzzle's `count` triples."""
    present = set(words)
    slices = {"rules": str(count)}
    for kind, names in {"object": OBJECTS, "attribute": ATTRIBUTES, "relation": RELATIONS}.items():
        found = [name for name in names if name in present]
        slices[kind] = found[0] if len(found) == 1 else "several"
    return slices
