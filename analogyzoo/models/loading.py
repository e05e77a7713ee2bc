"""Builds a saved model's network. The folder may be a stranger's, whose recipe could ask for any amount of memory."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from torch import Tensor, nn
from torch.nn.modules.module import register_module_parameter_registration_hook

from analogyzoo.base.errors import ZooError
from analogyzoo.base.hardware import is_out_of_memory
from analogyzoo.models.folder import WEIGHTS, ModelFolder
from analogyzoo.nn.model import Model
from analogyzoo.nn.weights import load_state, read_tensors

SLACK = 32
"""A model may be built this many times larger than its weights, as when it keeps one block of a backbone."""
ALWAYS_ALLOWED = 25_000_000


def load_network(folder: ModelFolder) -> Model:
    tensors, _ = read_tensors(folder.path / WEIGHTS)
    with _in_proportion_to(tensors, folder):
        model = Model(folder.recipe)
    try:
        load_state(model, tensors)
    except ZooError as error:
        raise ZooError(f"the weights in {folder.path} do not fit its recipe: {error}.") from None
    return model


@contextmanager
def _in_proportion_to(tensors: Mapping[str, Tensor], folder: ModelFolder) -> Iterator[None]:
    """Counts parameters as they are declared, which is before any memory is filled with them."""
    copies = len(folder.recipe.grids)
    numbers_left = copies * (ALWAYS_ALLOWED + SLACK * sum(tensor.numel() for tensor in tensors.values()))
    tensors_left = copies * SLACK * len(tensors)
    refusal = ZooError(f"the recipe in {folder.path} builds a model past the limit of {SLACK} times its weights.")

    def count(module: nn.Module, name: str, parameter: nn.Parameter) -> None:
        nonlocal numbers_left, tensors_left
        numbers_left -= parameter.numel()
        tensors_left -= 1
        if min(numbers_left, tensors_left) < 0:
            raise refusal

    with register_module_parameter_registration_hook(count):
        try:
            yield
        except (MemoryError, RuntimeError) as error:
            if is_out_of_memory(error):
                raise refusal from None
            raise
