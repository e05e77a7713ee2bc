"""A layer is one thing that a panel shows, with the attributes that rules may govern."""

from typing import NamedTuple

from analogyzoo_figures.fills import WHITE, Fill
from analogyzoo_figures.readings import Scale
from analogyzoo_figures.shapes import Shape

SHAPES = 4
SCALES = {
    "shape": Scale("nominal", SHAPES),
    "shade": Scale("ordinal", 5),
    "size": Scale("ordinal", 5),
    "width": Scale("ordinal", 4),
    "height": Scale("ordinal", 4),
    "mirror": Scale("mirror", 4),
    "columns": Scale("count", 3),
    "rows": Scale("count", 3),
    "across": Scale("ordinal", 3),
    "down": Scale("ordinal", 3),
    "orbit": Scale("ring", 8),
    "corner": Scale("ring", 4),
    "line count": Scale("count", 5),
    "direction": Scale("ring", 4),
    "wave": Scale("nominal", 4),
    "motif": Scale("nominal", 4),
}
COUNTS = ("count", "nesting", "line count")
ASPECT_OF = {
    **dict.fromkeys(["across", "down", "orbit", "corner"], "place"),
    **dict.fromkeys(["line count", "direction", "wave"], "lines"),
    **dict.fromkeys(["width", "height"], "size"),
    **dict.fromkeys(["columns", "rows"], "count"),
    "motif": "parts",
}
TRAITS = {
    "arrangement": (*COUNTS, "columns", "rows", "across", "down", "orbit", "corner", "parts", "motif"),
    "shape": ("shape", "wave"),
    "size": ("size", "width", "height"),
    "paint": ("fill", "shade"),
    "pose": ("turn", "mirror", "direction"),
}
"""What labels say of a layer, with the attributes that each covers."""


class Layer(NamedTuple):
    """Places are complex numbers from the panel's centre, and the panel reaches to 1 each way."""

    kind: str
    """`figure`, `lines`, or a family of parts."""
    attributes: tuple[str, ...]
    """Those that a rule may govern or a wrong choice may change. The first is always worth a rule."""
    radius: float
    centre: complex = 0j
    shapes: tuple[Shape, ...] = ()
    fills: tuple[Fill, ...] = (WHITE,)
    layout: int = 0
    """Which variant its sizes, copies, nesting or orbit have, or the direction of its lines."""
    places: tuple[complex, ...] = ()
    """Where its copies or its marks stand."""
    is_strewn: bool = False
    """Another number or shape of copies takes other places."""
    parts: tuple[int, ...] = ()
    """Which of its family's parts the bits of a set stand for."""
    motifs: tuple[int, ...] = ()
    """The set of parts that each motif is."""
    most: int = 4
    """The greatest number of its copies or nested outlines."""
    turns: int = 8
    """The steps in a full turn."""
    notch: float = 0
    """The depth of a cut that shows which way a figure points, whatever its shape."""
    notch_angle: float = 0.3
    """Half of that cut's angle, in radians."""
    tilt: complex = 1
    """The turn that a figure starts with."""
    gap: float = 0.3
    """Between parallel lines, as a share of the radius."""
    is_regular: bool = False
    """Its shapes are regular polygons, whose sizes can be compared."""
    arm: complex = 0j
    """From the centre to the figure, which turns and flips around that centre."""

    def scale(self, attribute: str) -> Scale:
        own = {
            "fill": Scale("nominal", len(self.fills)),
            "parts": Scale("set", len(self.parts)),
            "count": Scale("count", self.most),
            "nesting": Scale("count", self.most),
            "turn": Scale("turn", self.turns),
        }
        return own.get(attribute) or SCALES[attribute]
