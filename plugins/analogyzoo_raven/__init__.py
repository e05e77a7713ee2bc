"""Raven-style 3x3 matrices: readers for the RAVEN family, and the `raven-synth` generator."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from analogyzoo.plugin import (
    BenchmarkOptions,
    Component,
    FileFormat,
    FileOptions,
    GeneratorOptions,
    Label,
    PanelFormat,
    Task,
    hookimpl,
    refuse,
    regime,
)

TASK = Task(rows=3, columns=3, choices=8)
FORMAT = PanelFormat(80, 1)
Attribute = Literal["position", "type", "size", "colour"]
RuleName = Literal["constant", "progression", "arithmetic", "distribute-three"]
LayoutName = Literal["Center", "2x2Grid", "3x3Grid", "L-R", "U-D", "O-IC", "O-IG"]

# A field per component, of which a layout has one or two. Rules have four for each: layout, type, size, colour.
RULE_LABEL = Label("puzzle", "class", size=7, fields=8, survives_flips=False)
LABELS = {
    "rule": RULE_LABEL,
    "type": Label("panel", "shares", size=5, fields=2),
    "size": Label("panel", "shares", size=6, fields=2),
    "colour": Label("panel", "shares", size=10, fields=2),
    "count": Label("panel", "class", size=9, fields=2),
    "slots": Label("panel", "flags", size=9, fields=2, survives_flips=False),
    "fits": Label("row", "flags", size=1, fields=8, survives_flips=False),
}


def _as_pair(item: Any) -> Any:
    """`colour progression` and `[colour, progression]` are the same pair."""
    return " ".join(map(str, item)) if isinstance(item, list | tuple) else item


def _check_held_out(item: str) -> str:
    if item not in (*get_args(Attribute), *PAIRS):
        attributes = ", ".join(get_args(Attribute))
        raise refuse("", f"'{item}' is neither an attribute ({attributes}) nor one of the pairs: {', '.join(PAIRS)}.")
    return item


PAIRS = [
    f"{aspect} {rule}"
    for aspect in ("count", *get_args(Attribute))
    for rule in get_args(RuleName)
    if (aspect, rule) not in (("type", "arithmetic"), ("count", "constant"))
]
"""A layout that stays the same is `position constant`."""
HeldOut = Annotated[str, BeforeValidator(_as_pair), AfterValidator(_check_held_out)]


def _rules_left_out(held_out: Sequence[str], seen_rule: RuleName) -> set[str]:
    """The pairs that training lacks. A bare `position` covers the count too."""
    whole = {*held_out, "count"} if "position" in held_out else set(held_out)
    return {pair for pair in PAIRS if pair in held_out or (pair.split()[0] in whole and pair.split()[1] != seen_rule)}


class RavenSynth(GeneratorOptions):
    """Our own RAVEN-style puzzles, with attribute and rule labels."""

    implementation = "analogyzoo_raven.generator:RavenGenerator"
    task = TASK
    style = "raven"
    labels = LABELS
    format = FORMAT
    writers: ClassVar = {"npz": "analogyzoo_raven.writer:write_npz"}

    name: str = "raven-synth"
    layouts: list[LayoutName] = Field(default=list(get_args(LayoutName)), min_length=1)
    """Taken in turn, so a name given twice comes twice as often."""
    wrong_choices: Literal["i-raven", "raven", "raven-fair"] = "i-raven"
    held_out: list[HeldOut] = Field(default_factory=list)
    """Pairs such as `colour progression`, or whole attributes, which follow only `seen_rule` before the test split."""
    seen_rule: RuleName = "constant"

    @property
    def withheld(self) -> set[str]:
        return _rules_left_out(self.held_out, self.seen_rule)

    def withholding_like(self, other: BenchmarkOptions) -> Self:
        if not isinstance(other, RavenSynth | RavenFamily):
            return self
        return self.inferring(held_out=list(other.held_out), seen_rule=other.seen_rule)

    @model_validator(mode="after")
    def _check_regime(self) -> Self:
        if "type" in self.held_out and self.seen_rule == "arithmetic":
            raise refuse("seen_rule", "types never follow arithmetic.")
        for aspects in (("count", "position"), ("type",), ("size",), ("colour",)):
            if all(pair in self.withheld for pair in PAIRS if pair.startswith(aspects)):
                raise refuse("held_out", f"it leaves no rule for {' or '.join(aspects)} to follow in training.")
        return self


class RavenFamily(FileOptions):
    implementation = "analogyzoo_raven.reader:RavenReader"
    task = TASK
    style = "raven"
    labels: ClassVar = {"rule": RULE_LABEL}
    format = FORMAT
    official_sizes: ClassVar = {"train": 42_000, "validation": 14_000, "test": 14_000}
    terms = "Its generator is under GPL-3.0, and the data states no licence of its own."

    held_out: ClassVar[tuple[Attribute, ...]] = ()
    seen_rule: ClassVar[RuleName] = "constant"

    @property
    def withheld(self) -> set[str]:
        return _rules_left_out(self.held_out, self.seen_rule)


class Raven(RavenFamily):
    """RAVEN (Zhang et al. 2019). Its choices alone give most answers away."""

    download = "RAVEN-10000 is linked from http://wellyzhang.github.io/project/raven.html"

    name: str = "raven"

    def public_files(self, split: str) -> list[str]:
        return [f"hf://datasets/HuggingFaceM4/RAVEN/*/{split}-*.parquet"]


class IRaven(RavenFamily):
    """I-RAVEN (Hu et al. 2021): RAVEN with impartial choices."""

    download = "Its generator is at https://github.com/husheng12345/SRAN"

    name: str = "i-raven"


class RavenFair(RavenFamily):
    """RAVEN-FAIR (Benny et al. 2021): RAVEN with fairer choices."""

    download = "Its generator is at https://github.com/yanivbenny/RAVEN_FAIR"

    name: str = "raven-fair"


class IRavenMesh(RavenFamily):
    """I-RAVEN-Mesh (Malkinski and Mandziuk): I-RAVEN with ruled lines drawn over the shapes."""

    download = "Its generator is at https://github.com/mikomel/raven-datasets"

    name: str = "i-raven-mesh"

    def public_files(self, split: str) -> list[str]:
        return ["hf://datasets/mikmal/i-raven-mesh/*"]


class Attributeless(RavenFamily):
    """A-I-RAVEN (Malkinski and Mandziuk): I-RAVEN tested on rules that an attribute never had in training."""

    download = IRavenMesh.download

    @property
    def root(self) -> str:
        """The name of its folder and its archive."""
        return f"I-RAVEN-attributeless-{self.name.partition('/')[2]}"

    def public_files(self, split: str) -> list[str]:
        mirrored = len(self.held_out) == 1 and self.seen_rule == "constant"
        return [f"hf://datasets/mikmal/attributeless-i-raven/{self.root}.tar.gz"] if mirrored else []


A_I_RAVEN = [
    regime(Attributeless, f"a-i-raven/{name}", held_out=held_out, seen_rule=rule)
    for name, held_out, rule in (
        ("color", ("colour",), "constant"),
        ("position", ("position",), "constant"),
        ("size", ("size",), "constant"),
        ("type", ("type",), "constant"),
        ("color-size", ("colour", "size"), "constant"),
        ("color-type", ("colour", "type"), "constant"),
        ("size-type", ("size", "type"), "constant"),
        ("color-progression", ("colour",), "progression"),
        ("color-arithmetic", ("colour",), "arithmetic"),
        ("color-distributethree", ("colour",), "distribute-three"),
    )
]


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [RavenSynth, Raven, IRaven, RavenFair, IRavenMesh, *A_I_RAVEN]


@hookimpl
def analogyzoo_formats() -> list[FileFormat]:
    return [FileFormat("a RAVEN .npz", (".npz",), "analogyzoo_raven.reader:read_question")]
