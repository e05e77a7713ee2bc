"""Model folders that are meant for other people."""

from os import PathLike
from pathlib import Path

from analogyzoo.errors import ZooError
from analogyzoo.folder import CARD, RECIPE, WEIGHTS, ModelFolder
from analogyzoo.recipe import to_yaml
from analogyzoo.registry import Registry
from analogyzoo.storage import new_folder, write_text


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
    return out
