"""Raven-style 3x3 matrices: readers for the RAVEN family, and the `raven-synth` generator."""

from typing import ClassVar, Literal, get_args

from pydantic import Field

from analogyzoo.plugin import Component, FileFormat, FileOptions, GeneratorOptions, Label, Task, hookimpl

TASK = Task(rows=3, columns=3, choices=8)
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


class RavenSynth(GeneratorOptions):
    """Our own RAVEN-style puzzles, with attribute and rule labels."""

    implementation = "analogyzoo_raven.generator:RavenGenerator"
    task = TASK
    labels = LABELS

    name: str = "raven-synth"
    layouts: list[LayoutName] = Field(list(get_args(LayoutName)), min_length=1)
    """Taken in turn, so a name given twice comes twice as often."""
    wrong_choices: Literal["i-raven", "raven", "raven-fair"] = "i-raven"


class RavenFamily(FileOptions):
    implementation = "analogyzoo_raven.reader:RavenReader"
    task = TASK
    labels: ClassVar = {"rule": RULE_LABEL}
    official_sizes: ClassVar = {"train": 42_000, "validation": 14_000, "test": 14_000}


class Raven(RavenFamily):
    """RAVEN (Zhang et al. 2019). Its choices alone give most answers away."""

    download = "RAVEN-10000 is linked from http://wellyzhang.github.io/project/raven.html"

    name: str = "raven"


class IRaven(RavenFamily):
    """I-RAVEN (Hu et al. 2021): RAVEN with impartial choices."""

    download = "Its generator is at https://github.com/husheng12345/SRAN"

    name: str = "i-raven"


class RavenFair(RavenFamily):
    """RAVEN-FAIR (Benny et al. 2021): RAVEN with fairer choices."""

    download = "Its generator is at https://github.com/yanivbenny/RAVEN_FAIR"

    name: str = "raven-fair"


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [RavenSynth, Raven, IRaven, RavenFair]


@hookimpl
def analogyzoo_formats() -> list[FileFormat]:
    return [FileFormat("a RAVEN .npz", (".npz",), "analogyzoo_raven.reader:read_question")]
