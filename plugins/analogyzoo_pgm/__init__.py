"""Readers for DeepMind's PGM (Barrett et al. 2018) and VAP (Hill et al. 2019), and the `pgm-synth` generator."""

from typing import ClassVar, Literal, Self, get_args

from analogyzoo.plugin import (
    BenchmarkOptions,
    Component,
    FileFormat,
    FileOptions,
    GeneratorOptions,
    Label,
    PanelFormat,
    Probability,
    Task,
    hookimpl,
    regime,
)

BUCKET = "https://console.cloud.google.com/storage/browser/ravens-matrices"
BITS = Label("puzzle", "flags", size=12)
"""Which objects, attributes and relations a puzzle's rules have."""
TRIPLE_LABELS = {"meta_target": BITS, "triples": BITS._replace(fields=4)}
SET_LABELS = {
    "shape position": ("shape_positions", Label("panel", "flags", size=9, survives_flips=False)),
    "shape type": ("shape_types", Label("panel", "flags", size=7)),
    "shape size": ("shape_sizes", Label("panel", "flags", size=10)),
    "shape colour": ("shape_colours", Label("panel", "flags", size=10)),
    "line type": ("line_types", Label("panel", "flags", size=6, survives_flips=False)),
    "line colour": ("line_colours", Label("panel", "flags", size=10)),
}
"""For each aspect of a generated panel, the label that says which of its values are there."""
RegimeName = Literal[
    "neutral",
    "interpolation",
    "extrapolation",
    "held-out-triple-pairs",
    "held-out-triples",
    "held-out-attribute-pairs",
    "held-out-shape-colour",
    "held-out-line-type",
]
PGM_TASK = Task(rows=3, columns=3, choices=8, column_rules=True)
VAP_TASK = Task(rows=2, columns=3, choices=4)


class PgmSynth(GeneratorOptions):
    """Our own PGM-style puzzles, in all eight regimes. They never stand in for PGM."""

    implementation = "analogyzoo_pgm.generator:PgmGenerator"
    task = PGM_TASK
    style = "pgm"
    format = PanelFormat(80, 1)
    labels: ClassVar = {
        **TRIPLE_LABELS,
        **dict(SET_LABELS.values()),
        "shape_number": Label("panel", "class", size=10),
        # For each aspect of `SET_LABELS`: no relation, one of the five along rows, or one of them down columns.
        "aspect_relations": Label("puzzle", "class", size=11, fields=len(SET_LABELS)),
        # For each choice, whether it keeps that relation.
        "aspect_fits": Label("row", "flags", size=1, fields=len(SET_LABELS)),
    }

    name: str = "pgm-synth"
    regime: RegimeName = "neutral"
    distraction: Probability = 0.5
    """The chance that an attribute with no triple varies at random, and does not stay the same."""
    wrong_choices: Literal["faithful", "balanced"] = "faithful"
    """`faithful` ones mostly break a single triple, which gives a little away, as in PGM."""

    @property
    def withheld(self) -> set[str]:
        if self.regime == "neutral":
            return set()
        has_our_own_list = self.regime.endswith(("pairs", "triples"))
        return {f"pgm-synth/{self.regime}" if has_our_own_list else f"pgm/{self.regime}"}

    def withholding_like(self, other: BenchmarkOptions) -> Self:
        regime = other.regime if isinstance(other, PgmSynth) else other.name.removeprefix("pgm/")
        return self.inferring(regime=regime) if regime in get_args(RegimeName) else self


class DeepMind(FileOptions):
    format = PanelFormat(80, 1)
    terms = "For non-commercial research only."
    labels: ClassVar = TRIPLE_LABELS

    code: ClassVar[str]
    """The regime as its archive and its files name it."""

    @property
    def withheld(self) -> set[str]:
        return set() if self.code == "neutral" else {self.name}


class Pgm(DeepMind):
    """PGM (Barrett et al. 2018): 3x3 matrices whose rules run along rows or columns."""

    implementation = "analogyzoo_pgm.reader:PgmReader"
    style = "pgm"
    download = f"Sign in to Google, and take the archive from {BUCKET}"
    task = PGM_TASK
    official_sizes: ClassVar = {"train": 1_200_000, "validation": 20_000, "test": 200_000}

    def public_files(self, split: str) -> list[str]:
        return [f"hf://datasets/HuggingFaceM4/PGM/data/{split}-*.parquet"] if self.code == "neutral" else []


class Vap(DeepMind):
    """VAP (Hill et al. 2019): a relation carried from one row of three to another."""

    implementation = "analogyzoo_pgm.reader:VapReader"
    style = "vap"
    download = f"Sign in to Google, and take the archive from {BUCKET}/analogies"
    task = VAP_TASK

    wrong_choices: Literal["lbc", "normal"] = "lbc"
    """`lbc` are the harder ones, which contrast with the answer."""


PGM_REGIMES = {
    "neutral": "neutral",
    "interpolation": "interpolation",
    "extrapolation": "extrapolation",
    "held-out-triple-pairs": "attr.rel.pairs",
    "held-out-triples": "attr.rels",
    "held-out-attribute-pairs": "attrs.pairs",
    "held-out-shape-colour": "attrs.shape.color",
    "held-out-line-type": "attrs.line.type",
}
VAP_REGIMES = {
    "novel-domain-transfer": "novel.domain.transfer",
    "novel-target-line-type": "novel.target.domain.line.type",
    "novel-target-shape-colour": "novel.target.domain.shape.color",
    "interpolation": "interpolation",
    "extrapolation": "extrapolation",
}
BENCHMARKS: list[type[Component]] = [
    PgmSynth,
    *(regime(Pgm, f"pgm/{name}", code=code) for name, code in PGM_REGIMES.items()),
    *(regime(Vap, f"vap/{name}", code=code) for name, code in VAP_REGIMES.items()),
]


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return BENCHMARKS


@hookimpl
def analogyzoo_formats() -> list[FileFormat]:
    return [FileFormat("a PGM or VAP .npz", (".npz",), "analogyzoo_pgm.reader:read_question")]
