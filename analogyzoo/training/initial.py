"""A new run's first weights: pretrained ones, and those that it takes from saved models."""

from typing import NamedTuple

from torch import Tensor, nn

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.progress import console
from analogyzoo.models.card import Card, Provenance
from analogyzoo.models.folder import RECIPE, ModelFolder
from analogyzoo.models.loading import load_network
from analogyzoo.nn.model import Model, Network
from analogyzoo.recipe import Recipe
from analogyzoo.recipe.components import EncoderOptions
from analogyzoo.recipe.options import Component
from analogyzoo.recipe.registry import Registry


class Donor(NamedTuple):
    folder: ModelFolder
    model: Model


def initialise(model: Model, recipe: Recipe, registry: Registry | None) -> tuple[Card, set[str]]:
    """Returns the run's card, and the puzzles that the models which gave it weights have seen."""
    train = recipe.train
    replaced = [each.part for each in train.reuse] + (["encoder"] if train.start_from else [])
    backbones = [
        options.pretrained_backbone
        for name, options in _components(recipe).items()
        if isinstance(options, EncoderOptions) and options.pretrained_backbone and not _is_within(name, replaced)
    ]
    if "encoder" not in replaced:
        for network in model.networks.values():
            network.encoder.load_pretrained()

    donors = {name: _donor(name, registry) for name in train.donors}
    if train.start_from:
        _start_from(model, recipe, donors[train.start_from])
    for index, reuse in enumerate(train.reuse):
        try:
            _take_part(model, recipe, reuse.part, donors[reuse.model], reuse.source or reuse.part)
        except ZooError as error:
            raise ZooError(f"train.reuse.{index}: {error}") from None

    folders = [donor.folder for donor in donors.values()]
    own = [Provenance(labels=list(recipe.labels), pretrained=backbones), *map(Provenance.of, recipe.sources)]
    card = Card(
        provenance=Provenance.joined([*own, *(folder.provenance for folder in folders)]),
        parameters=model.count_parameters(),
        chosen_on=[digest for folder in folders for digest in folder.card.chosen_on],
    )
    return card, {content for folder in folders for content in folder.seen or ()}


def _donor(name: str, registry: Registry | None) -> Donor:
    folder = ModelFolder.find(name, registry)
    return Donor(folder, load_network(folder))


def _start_from(model: Model, recipe: Recipe, donor: Donor) -> None:
    name = donor.folder.name
    try:
        _take_part(model, recipe, "encoder", donor, "encoder")
    except ZooError:
        remedy = f"Extend its own recipe, {donor.folder.path / RECIPE}."
        raise ZooError(f"train.start_from: '{name}' has another encoder than this recipe. {remedy}") from None
    try:
        _take_part(model, recipe, "reasoner", donor, "reasoner")
    except ZooError:
        console.print(f"The reasoner differs from that of '{name}', and starts afresh.")


def _take_part(model: Model, recipe: Recipe, part: str, donor: Donor, source: str) -> None:
    """Both parts must be of the same component. On a grid that the donor lacks, layers of other shapes start afresh."""
    ours = _identity(recipe, part)
    theirs = _identity(donor.folder.recipe, source)
    if ours != theirs:
        raise ZooError(f"`{part}` is '{ours}' here, but `{source}` of '{donor.folder.name}' is '{theirs}'.")
    loads = []
    # Grids that the donor has come last, so that its own layers for them win where parameters are shared.
    for grid, network in sorted(model.networks.items(), key=lambda item: item[0] in donor.model.networks):
        target = _submodule(network, part)
        wanted = {name: tensor.shape for name, tensor in target.state_dict().items()}
        offered = _submodule(donor.model.networks.get(grid, donor.model), source).state_dict()
        # The donor's sizes are compared on a grid of its own, where nothing excuses a difference.
        alike = target if grid in donor.model.networks else _submodule(Network(recipe, donor.model.grid), part)
        if _shapes(alike.state_dict()) != _shapes(offered):
            raise ZooError(f"`{part}` has other sizes here than `{source}` has in '{donor.folder.name}'.")
        loads.append((target, {name: tensor for name, tensor in offered.items() if wanted.get(name) == tensor.shape}))
    for target, tensors in loads:
        target.load_state_dict(tensors, strict=False)


def _shapes(tensors: dict[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}


def _submodule(network: nn.Module, name: str) -> nn.Module:
    modules = dict(network.named_modules())
    if name not in modules:
        raise ZooError(unknown("part", name, modules))
    return modules[name]


def _components(recipe: Recipe) -> dict[str, Component]:
    """The model's components by dotted name, such as `encoder.first`. Outer ones come first."""
    found: dict[str, Component] = {"encoder": recipe.encoder, "reasoner": recipe.reasoner}
    waiting = list(found)
    while waiting:
        outer = waiting.pop(0)
        for key, value in found[outer]:
            if isinstance(value, Component):
                found[f"{outer}.{key}"] = value
                waiting.append(f"{outer}.{key}")
    return found


def _identity(recipe: Recipe, part: str) -> str:
    """The name of the innermost component that holds a part, and the way from there: `cnn` or `timm.backbone`."""
    components = _components(recipe)
    holders = [name for name in components if _is_within(part, [name])]
    if not holders:
        raise ZooError(unknown("part", part, components))
    return components[holders[-1]].name + part.removeprefix(holders[-1])


def _is_within(name: str, parts: list[str]) -> bool:
    return any(f"{name}.".startswith(f"{part}.") for part in parts)
