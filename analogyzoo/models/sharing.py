"""Model folders that are meant for other people."""

import shutil
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from analogyzoo.base.errors import ZooError
from analogyzoo.base.escaping import as_markdown
from analogyzoo.base.storage import new_folder, write_text
from analogyzoo.models.folder import CARD, HUB_ID, METRICS, README, RECIPE, WEIGHTS, ModelFolder
from analogyzoo.recipe import to_yaml
from analogyzoo.recipe.registry import Registry


def export(
    model: str | PathLike[str], out: str | PathLike[str], half: bool = False, registry: Registry | None = None
) -> Path:
    """Copy `model` without its optimiser and without any path of this machine. `half` stores float16."""
    from analogyzoo.nn.weights import read_tensors, write_tensors

    source, out = ModelFolder.find(model, registry), Path(out).expanduser()
    tensors = read_tensors(source.path / WEIGHTS)[0]
    if half:
        tensors = {name: each.half() if each.is_floating_point() else each for name, each in tensors.items()}
        if too_large := [name for name, each in tensors.items() if not each.isfinite().all()]:
            raise ZooError(f"{too_large[0]} does not fit in float16. Export without --half.")
    with new_folder(out) as folder:
        write_tensors(folder / WEIGHTS, tensors)
        write_text(folder / RECIPE, to_yaml(source.recipe, shared=True))
        source.card.write(folder / CARD)
        write_text(folder / README, model_card(replace(source, name=out.resolve().name)))
        if (source.path / METRICS).exists():
            shutil.copyfile(source.path / METRICS, folder / METRICS)
    return out


def push(
    model: str | PathLike[str], hub_id: str, public: bool = False, half: bool = False, registry: Registry | None = None
) -> str:
    """Upload what `export` writes to the Hub, and return its address. The token is the Hub library's own."""
    from huggingface_hub import HfApi

    if not HUB_ID.fullmatch(hub_id):
        raise ZooError(f"'{hub_id}' is not a Hub id. Write OWNER/NAME.")
    with TemporaryDirectory() as scratch:
        folder, api = export(model, Path(scratch, hub_id.partition("/")[2]), half, registry), HfApi()
        try:
            address = api.create_repo(hub_id, private=not public, exist_ok=True)
            if not public and not api.model_info(hub_id).private:
                raise ZooError(f"{hub_id} already exists and is public. Add --public to push to it.")
            api.upload_folder(repo_id=hub_id, folder_path=folder)
        except ZooError:
            raise
        except Exception as error:
            raise ZooError(
                f"the Hub did not take {hub_id} ({str(error).splitlines()[0]}). See `hf auth login`."
            ) from None
    return str(address)


def model_card(model: ModelFolder) -> str:
    card, recipe, learnt = model.card, model.recipe, model.card.provenance
    validation = "not measured" if card.validation_accuracy is None else f"{card.validation_accuracy:.1%}"
    facts = {
        "Puzzles": f"{recipe.benchmark.task.grid} grids",
        "Encoder and reasoner": f"{recipe.encoder.name}, {recipe.reasoner.name}",
        "Parameters": f"{card.parameters:,}",
        "Trained on files": ", ".join(learnt.official) or "none",
        "Trained on generated puzzles": ", ".join(learnt.generated) or "none",
        "Supervision": learnt.supervision,
        "Pretrained backbone": ", ".join(learnt.pretrained) or "none",
        "Training": f"{card.steps_trained:,} steps in {card.training_seconds / 60:.1f} minutes on {card.hardware}",
        "Validation accuracy, which chose these weights": f"{validation}, at step {card.step:,}",
    }
    return "\n".join(
        [
            "---\nlibrary_name: analogyzoo\ntags: [visual-reasoning, analogy]\n---",
            f"# {as_markdown(model.name)}\n",
            "A visual analogy model. `analogyzoo solve` and `analogyzoo eval` take this folder.\n",
            "| | |\n|---|---|",
            *(f"| {fact} | {as_markdown(value)} |" for fact, value in facts.items()),
            "",
        ]
    )
