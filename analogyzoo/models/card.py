"""`model.json`, which says how a model's weights came about, and the model card that is written from it."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from analogyzoo.base.escaping import as_markdown
from analogyzoo.base.storage import Stored
from analogyzoo.recipe import Recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions


class Provenance(BaseModel):
    """All that a model has learnt from, including through the models that gave it weights."""

    official: list[str] = []
    """Benchmarks read from files."""
    generated: list[str] = []
    labels: list[str] = []
    pretrained: list[str] = []
    withheld: dict[str, list[str]] = {}
    """For each style of puzzle that it trained on, the rules that all those puzzles left out."""

    @classmethod
    def of(cls, source: BenchmarkOptions) -> Provenance:
        return cls(
            official=[] if source.generated else [source.title],
            generated=[source.title] if source.generated else [],
            withheld={source.style: sorted(source.withheld)} if source.style else {},
        )

    @classmethod
    def joined(cls, parts: Iterable[Provenance]) -> Provenance:
        whole = cls()
        for part in parts:
            whole.official = sorted({*whole.official, *part.official})
            whole.generated = sorted({*whole.generated, *part.generated})
            whole.labels = sorted({*whole.labels, *part.labels})
            whole.pretrained = sorted({*whole.pretrained, *part.pretrained})
            for style, rules in part.withheld.items():
                whole.withheld[style] = [rule for rule in rules if rule in whole.withheld.get(style, rules)]
        return whole

    @property
    def supervision(self) -> str:
        return "answers + labels" if self.labels else "answers only"

    def keeps_regime(self, benchmark: BenchmarkOptions) -> bool:
        """Whether training left out all the rules that the benchmark holds out."""
        return benchmark.style not in self.withheld or benchmark.withheld <= set(self.withheld[benchmark.style])


class Card(Stored):
    format: Literal[1] = 1
    provenance: Provenance
    parameters: int
    step: int = 0
    """The step at which the weights were chosen."""
    validation_accuracy: float | None = None
    """The mean over the benchmarks that it trained on."""
    steps_trained: int = 0
    finished: bool = False
    training_seconds: float = 0.0
    hardware: str = ""
    code: str | None = None
    """A hash of the code that trained it."""
    chosen_on: list[str] = Field(default_factory=list)
    """Digests of the puzzles that chose the weights, where they come from a split that is also scored."""


def model_card(name: str, recipe: Recipe, card: Card) -> str:
    learnt = card.provenance
    validation = "not measured" if card.validation_accuracy is None else f"{card.validation_accuracy:.1%}"
    facts = {
        "Puzzles": f"{', '.join(map(str, recipe.grids))} grids",
        "Encoder and reasoner": f"{recipe.encoder.name}, {recipe.reasoner.name}",
        "Parameters": f"{card.parameters:,}",
        "Trained on files": ", ".join(learnt.official) or "none",
        "Trained on generated puzzles": ", ".join(learnt.generated) or "none",
        "Supervision": learnt.supervision,
        "Pretrained backbone": ", ".join(learnt.pretrained) or "none",
        "Training": f"{card.steps_trained:,} steps in {card.training_seconds / 60:.1f} minutes on {card.hardware}",
        "Validation accuracy, which chose these weights": f"{validation}, at step {card.step:,}",
    }
    if recipe.built_in:
        facts["Built-in knowledge"] = "; ".join(recipe.built_in)
    lines = [
        "---\nlibrary_name: analogyzoo\ntags: [visual-reasoning, analogy]\n---",
        f"# {as_markdown(name)}\n",
        "A visual analogy model. `analogyzoo solve` and `analogyzoo eval` take this folder.\n",
        "| | |\n|---|---|",
        *(f"| {fact} | {as_markdown(value)} |" for fact, value in facts.items()),
    ]
    return "\n".join(lines) + "\n"
