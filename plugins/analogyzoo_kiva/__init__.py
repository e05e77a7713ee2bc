"""A:B::C:? puzzles: readers for KiVA (Yiu et al. 2025) and its challenge, and the `kiva-synth` generator."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field

from analogyzoo.plugin import (
    BenchmarkOptions,
    Component,
    FileFormat,
    FileOptions,
    GeneratorOptions,
    Label,
    Location,
    PanelFormat,
    Probability,
    Published,
    Task,
    hookimpl,
    refuse,
)
from analogyzoo_kiva.concepts import CONCEPT_SETS, shows_any

TASK = Task(rows=2, columns=2, choices=3)
FORMAT = PanelFormat(192, 3)
LETTERS = ("(A)", "(B)", "(C)")
ConceptSet = Literal["challenge", "extra", "colour", "rotation", "poses", "kiva", "kiva-adults"]


def _check_held_out(item: str) -> str:
    if not any(shows_any(concept.change, [item]) for own in CONCEPT_SETS.values() for concept in own):
        examples = "a concept such as Rotation+90, a domain such as Colour, or two of those as in 'Counting,Reflect'"
        raise refuse("", f"no trial has '{item}'. Name {examples}.")
    return item


HeldOut = Annotated[str, AfterValidator(_check_held_out)]


class KivaSynth(GeneratorOptions):
    """Our own KiVA-style trials, with labels. By default the challenge's 172 concepts on procedural objects."""

    implementation = "analogyzoo_kiva.generator:KivaGenerator"
    task = TASK
    style = "kiva"
    format = FORMAT
    writers: ClassVar = {"challenge": "analogyzoo_kiva.writer:write_challenge"}
    labels: ClassVar = {
        "copies": Label("panel", "class", size=9),
        "tint": Label("panel", "class", size=6),
        # What happens between the two panels of a row:
        "pose": Label("row", "class", size=16, survives_flips=False),
        "stretch": Label("row", "values", size=2),
    }

    name: str = "kiva-synth"
    validation_size: int = Field(default=1376, gt=0)
    test_size: int = Field(default=1376, gt=0)
    concepts: list[ConceptSet] = Field(default=["challenge"], min_length=1)
    """The concepts of all these sets are taken in turn."""
    count_columns: list[Literal[3, 4]] = Field(default=[3], min_length=1)
    """Copies stand in three columns in the challenge, and in four in the original benchmark."""
    wrong_choices: Literal["faithful", "balanced"] = "faithful"
    """`balanced` makes each option as likely to be right, so that the options alone say nothing."""
    no_change: Probability = 1 / 16
    """The share of faithful trials in which nothing changes."""
    rough: Probability = 0.0
    """The share of trials whose panels are each nudged a little and saved as JPEG, as real pictures may be."""
    min_asymmetry: Probability = 0.15
    """An object is flipped or turned only if every such move changes at least this share of its ink."""
    objects: Location | None = None
    """A folder of PNGs to draw instead of procedural objects."""
    held_out: list[HeldOut] = Field(default_factory=list)
    """What only the test split has, such as `Rotation+90`, `Colour` or the composition `Counting,Reflect`."""

    @property
    def withheld(self) -> set[str]:
        concepts = (concept for own in CONCEPT_SETS.values() for concept in own) if self.held_out else ()
        return {concept.name for concept in concepts if shows_any(concept.change, self.held_out)}

    def withholding_like(self, other: BenchmarkOptions) -> Self:
        return self.inferring(held_out=other.held_out) if isinstance(other, KivaSynth) else self


class Original(FileOptions):
    implementation = "analogyzoo_kiva.original:OriginalReader"
    download = "Or clone https://github.com/ey242/KiVA"
    terms = "Apache-2.0 (Yiu et al. 2025). The objects come from third-party sets."
    task = TASK
    style = "kiva"
    format = FORMAT
    test_only = True
    folder: ClassVar[str]
    """That of its separate panels in the repository."""

    form: Literal["panels", "single-image", "multi-image"] | None = None
    """By default, the first of these that the files hold."""
    run: str | None = None
    """Which stitching to read, such as `gpt4`. By default the best labelled and fullest one."""
    answers: Location | None = None
    """A file of answers, for stitched pictures that come with neither their answers nor their separate panels."""

    def public_files(self, split: str) -> list[str]:
        return [f"git+https://github.com/ey242/KiVA#transformed objects/{self.folder}"] if split == "test" else []


class Kiva(Original):
    """KiVA's 700 trials for children. For testing only."""

    official_sizes: ClassVar = {"test": 700}
    folder = "KiVA"

    name: str = "kiva"


class KivaAdults(Original):
    """KiVA's 1,450 harder trials for adults. For testing only."""

    official_sizes: ClassVar = {"test": 1450}
    folder = "KiVA-adults"

    name: str = "kiva-adults"


class KivaChallenge(FileOptions):
    """The KiVA challenge of ICCV 2025. Its test answers are withheld, so validation is scored."""

    implementation = "analogyzoo_kiva.challenge:ChallengeReader"
    download = "The archives and their JSON files are linked from https://github.com/ey242/KiVA-challenge"
    terms = "CC BY 4.0."
    task = TASK
    style = "kiva"
    format = FORMAT
    scored_split = "validation"
    official_sizes: ClassVar = {"train": 2752, "validation": 5332, "test": 5332}

    name: str = "kiva-challenge"

    def public_files(self, split: str) -> list[str]:
        pictures = f"https://storage.googleapis.com/kiva-challenge-bucket/{split}.zip"
        answers = f"https://storage.googleapis.com/kiva-key-bucket/{split}.json"
        return [pictures] if split == "test" else [answers, pictures]

    def official_keys(self, slices: Mapping[str, str]) -> list[str]:
        keys = ["kiva-overall"]
        if level := slices.get("level"):
            keys.append(f"{level}_overall")
            if domain := slices.get("domain"):
                keys.append(f"{level}_{domain}")
        return keys

    def submitted(self, id: str, choice: int) -> dict[str, str | int]:
        return {"id": id, "answer": LETTERS[choice]}


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [KivaSynth, Kiva, KivaAdults, KivaChallenge]


@hookimpl
def analogyzoo_formats() -> list[FileFormat]:
    return [
        FileFormat(
            "a stitched KiVA picture",
            (".jpg", ".jpeg", ".png", ".webp"),
            "analogyzoo_kiva.files:read_stitched",
        ),
        FileFormat("one KiVA trial's folder", ("/",), "analogyzoo_kiva.files:read_panel_folder"),
    ]


@hookimpl
def analogyzoo_grade_formats() -> list[FileFormat]:
    return [FileFormat("a run in KiVA's model_data", ("/", ".csv"), "analogyzoo_kiva.runs:read_run")]


@hookimpl
def analogyzoo_published() -> Iterator[Published]:
    return Published.read(Path(__file__).with_name("published.csv"))
