"""A frozen encoder gives the same features every time that it meets a puzzle, so they are computed once."""

from collections.abc import Callable

import torch
import xxhash
from torch import Tensor

from analogyzoo.base.task import Grid
from analogyzoo.nn import Encoder, Features

MOST_BYTES = 4 * 2**30
"""Past this, further puzzles are encoded each time."""


class FeatureCache:
    """Stands in for the encoder. It knows a puzzle by its pixels, in whatever order the choices come."""

    def __init__(self, encoder: Encoder, grid: Grid) -> None:
        self.encoder = encoder
        self.grid = grid
        self._known: dict[tuple[int, ...], Features] = {}
        self._bytes = 0

    def __call__(self, panels: Tensor) -> Features:
        """uint8 `[B, P, channels, H, W]` to the encoder's features."""
        puzzles = [self._features_of(puzzle, panels.device) for puzzle in panels.cpu()]
        maps = {name: torch.cat([each.maps[name] for each in puzzles]) for name in puzzles[0].maps}
        extras = {name: torch.cat([each.extras[name] for each in puzzles]) for name in puzzles[0].extras}
        return _mapped(Features(puzzles[0].grid, maps, extras), lambda tensor: tensor.to(panels.device))

    def _features_of(self, puzzle: Tensor, device: torch.device) -> Features:
        """Each puzzle is encoded alone and with its choices sorted, so that a resumed run rounds in the same way."""
        context = self.grid.context
        hashes = [xxhash.xxh3_128_intdigest(panel.contiguous().numpy()) for panel in puzzle]
        order = sorted(range(len(puzzle) - context), key=lambda choice: hashes[context + choice])
        key = (torch.is_autocast_enabled(device.type), *hashes[:context], *sorted(hashes[context:]))
        features = self._known.get(key)
        if features is None:
            ordered = torch.cat([puzzle[:context], puzzle[context:][order]])
            with torch.no_grad():
                features = self.encoder(ordered[None].to(device))
            features = _mapped(features, lambda tensor: tensor.to("cpu", copy=True))
            self._remember(key, features)

        first_choice = features.grid.context
        cells = [*range(first_choice), *(first_choice + order.index(choice) for choice in range(len(order)))]
        return _mapped(features, lambda tensor: tensor[:, cells] if tensor.shape[1:2] == (len(cells),) else tensor)

    def _remember(self, key: tuple[int, ...], features: Features) -> None:
        if self._bytes < MOST_BYTES:
            self._known[key] = features
            self._bytes += sum(tensor.nbytes for tensor in (*features.maps.values(), *features.extras.values()))


def _mapped(features: Features, change: Callable[[Tensor], Tensor]) -> Features:
    maps = {name: change(tensor) for name, tensor in features.maps.items()}
    return Features(features.grid, maps, {name: change(tensor) for name, tensor in features.extras.items()})
