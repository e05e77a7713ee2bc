"""A model with its trained weights, ready to score puzzles."""

from os import PathLike

import torch

from analogyzoo.data import Array
from analogyzoo.errors import ZooError
from analogyzoo.folder import WEIGHTS, ModelFolder
from analogyzoo.hardware import best_device
from analogyzoo.nn.model import Model
from analogyzoo.nn.weights import read_tensors
from analogyzoo.registry import Registry


class TrainedModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder, self.device = folder, best_device()
        self.network = Model(folder.recipe)
        try:
            self.network.load_state_dict(read_tensors(folder.path / WEIGHTS)[0])
        except RuntimeError as error:
            detail = str(error).splitlines()[1].strip()[:200]
            raise ZooError(f"the weights in {folder.path} do not fit its recipe: {detail}") from None
        self.network.to(self.device).eval()
        self.format = self.network.encoder.format

    @torch.inference_mode()
    def scores(self, panels: Array) -> Array:
        """`[B, K]` for uint8 `[B, P, channels, H, W]`. Always in float32, so that rounding makes no ties."""
        return self.network.scores(torch.from_numpy(panels).to(self.device)).cpu().numpy()


def load_model(model: str | PathLike[str], registry: Registry | None = None) -> TrainedModel:
    """Load a bundled model by its name, or a folder that `train` wrote."""
    return TrainedModel(ModelFolder.find(model, registry))
