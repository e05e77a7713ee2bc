"""Tensors on disk, always as safetensors."""

import os
from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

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
