"""Tensors on disk, always as safetensors."""

import os
from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import replacing


def write_tensors(path: Path, tensors: Mapping[str, Tensor], note: str | None = None) -> None:
    # Copies, because the format takes neither shared nor channels-last tensors.
    plain = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(save(plain, {"note": note} if note else None))
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave the new name with no content


def read_tensors(path: Path) -> tuple[dict[str, Tensor], str]:
    """The tensors, and the note that was written with them."""
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            return tensors, (file.metadata() or {}).get("note", "")
    except SafetensorError as error:
        raise ZooError(f"{path} is damaged: {error}.") from None


def below(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The tensors named `prefix.*`, without the prefix."""
    start = f"{prefix}."
    return {name.removeprefix(start): tensor for name, tensor in tensors.items() if name.startswith(start)}


def distinct_state(module: nn.Module) -> dict[str, Tensor]:
    """Its `state_dict`, with a tensor that several layers share under its first name only."""
    names: dict[int, str] = {}
    state = module.state_dict(keep_vars=True)
    return {name: tensor for name, tensor in state.items() if names.setdefault(id(tensor), name) == name}


def load_state(module: nn.Module, tensors: Mapping[str, Tensor]) -> None:
    """Load what `distinct_state` gave. It must have every tensor of the module, in its shape, and no other."""
    own = module.state_dict(keep_vars=True)
    for name, tensor in distinct_state(module).items():
        if name not in tensors:
            raise ZooError(f"{name} is missing")
        if tensors[name].shape != tensor.shape:
            raise ZooError(f"{name} has the shape {list(tensors[name].shape)}, not {list(tensor.shape)}")
    if unexpected := sorted(tensors.keys() - own.keys()):
        raise ZooError(f"{unexpected[0]} has no place in it")
    module.load_state_dict(tensors, strict=False)
