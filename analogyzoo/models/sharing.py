"""Model folders that are meant for other people."""

import shutil
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from huggingface_hub import HfApi

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import new_folder, write_text
from analogyzoo.models.card import model_card
from analogyzoo.models.folder import CARD, HUB_ID, METRICS, README, RECIPE, SEEN, WEIGHTS, ModelFolder
from analogyzoo.recipe import to_yaml
from analogyzoo.recipe.registry import Registry
lazy from analogyzoo.nn.weights import read_tensors, write_tensors


def export(
    model: str | PathLike[str], out: str | PathLike[str], half: bool = False, registry: Registry | None = None
) -> Path:
    """Copy `model` without its optimiser and without any path of this machine. `half` stores float16."""
    source = ModelFolder.find(model, registry)
    out = Path(out).expanduser()
    tensors, _ = read_tensors(source.path / WEIGHTS)
    if half:
        tensors = {name: each.half() if each.is_floating_point() else each for name, each in tensors.items()}
        if too_large := [name for name, each in tensors.items() if not each.isfinite().all()]:
            raise ZooError(f"{too_large[0]} does not fit in float16. Export without --half.")
    with new_folder(out) as folder:
        write_tensors(folder / WEIGHTS, tensors)
        write_text(folder / RECIPE, to_yaml(source.recipe, shared=True))
        source.card.write(folder / CARD)
        write_text(folder / README, model_card(out.resolve().name, source.recipe, source.card))
        for name in (METRICS, SEEN):
            if (source.path / name).exists():
                shutil.copyfile(source.path / name, folder / name)
    return out


def push(
    model: str | PathLike[str], hub_id: str, public: bool = False, half: bool = False, registry: Registry | None = None
) -> str:
    """Upload what `export` writes to the Hub, and return its address. The token is the Hub library's own."""
    if not HUB_ID.fullmatch(hub_id):
        raise ZooError(f"'{hub_id}' is not a Hub id. Write OWNER/NAME.")
    with TemporaryDirectory() as scratch:
        folder = export(model, Path(scratch, hub_id.partition("/")[2]), half, registry)
        api = HfApi()
        try:
            address = api.create_repo(hub_id, private=not public, exist_ok=True)
            if not public and not api.model_info(hub_id).private:
                raise ZooError(f"{hub_id} already exists and is public. Add --public to push to it.")
            api.upload_folder(repo_id=hub_id, folder_path=folder)
            if public:  # creating a repository that exists leaves it as it was
                api.update_repo_settings(hub_id, private=False)
        except ZooError:
            raise
        except Exception as error:
            raise ZooError(
                f"the Hub did not take {hub_id} ({str(error).splitlines()[0]}). See `hf auth login`."
            ) from None
    return str(address)
