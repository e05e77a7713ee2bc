"""Readers for DeepMind's PGM (Barrett et al. 2018) and VAP (Hill et al. 2019)."""

from typing import ClassVar, Literal

from analogyzoo.plugin import Component, FileFormat, FileOptions, Label, PanelFormat, Task, hookimpl, regime

BUCKET = "https://console.cloud.google.com/storage/browser/ravens-matrices"
BITS = Label("puzzle", "flags", size=12)
"""Which objects, attributes and relations a puzzle's rules have."""
PGM_TASK = Task(rows=3, columns=3, choices=8, column_rules=True)
VAP_TASK = Task(rows=2, columns=3, choices=4)


class DeepMind(FileOptions):
    format = PanelFormat(80, 1)
    terms = "For non-commercial research only."
    labels: ClassVar = {"meta_target": BITS, "triples": BITS._replace(fields=4)}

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
    *(regime(Pgm, f"pgm/{name}", code=code) for name, code in PGM_REGIMES.items()),
    *(regime(Vap, f"vap/{name}", code=code) for name, code in VAP_REGIMES.items()),
]


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return BENCHMARKS


@hookimpl
def analogyzoo_formats() -> list[FileFormat]:
    return [FileFormat("a PGM or VAP .npz", (".npz",), "analogyzoo_pgm.reader:read_question")]
