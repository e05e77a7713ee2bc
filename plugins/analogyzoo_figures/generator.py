"""Invents a puzzle: a scene, a rule for some of its attributes, and choices that give nothing away."""

from collections.abc import Sequence
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from analogyzoo.data import Array, GeneratedBenchmark, impartial_choices, to_images, to_panels
from analogyzoo.plugin import Grid, PanelFormat
from analogyzoo_figures import ASPECTS, RULES, FiguresSynth
from analogyzoo_figures.render import Painter
from analogyzoo_figures.rules import CONSTANT, Cells, Rule, choose_rule, follow, follow_with_parts
from analogyzoo_figures.scenes import ASPECT_OF, SCENES, Layer

SMALLEST = 64
"""Smaller panels are drawn at this size and shrunk."""
POSES = ("turn", "mirror")
RULE_COUNTS = (1, 2, 2, 3, 3, 4)


class Attribute(NamedTuple):
    layer: int
    name: str

    @property
    def aspect(self) -> str:
        return ASPECT_OF.get(self.name, self.name)


class Figures(NamedTuple):
    scene: str
    layers: list[Layer]
    rules: dict[Attribute, Rule]
    """For every attribute, in the order in which a panel lists their values."""
    panels: list[tuple[int, ...]]
    answer: int
    zoom: float
    bold: bool

    @property
    def slices(self) -> dict[str, str]:
        return {"scene": self.scene, "rules": str(sum(rule != CONSTANT for rule in self.rules.values()))}


class FiguresGenerator(GeneratedBenchmark[Figures]):
    options: FiguresSynth

    def choice_count(self, split: str, index: int) -> int:
        """It moves on after each round of the scenes, so that every scene meets every count."""
        return self.options.choices[index // len(self.options.scenes) % len(self.options.choices)]

    def sample(self, random: Random, split: str, index: int) -> Figures:
        scene = self.options.scenes[index % len(self.options.scenes)]
        grid = self.options.task.grid
        count = self.choice_count(split, index)
        while True:
            layers = SCENES[scene](random, split)
            rules = _choose_rules(random, layers, grid)
            if panels := _fill(random, layers, rules, grid, count):
                break
        right = panels.pop(grid.context)
        answer = random.randrange(count)
        panels.insert(grid.context + answer, right)
        return Figures(
            scene, layers, rules, panels, answer, zoom=round(random.uniform(0.85, 1), 3), bold=random.random() < 0.2
        )

    def draw(self, puzzles: Sequence[Figures], format: PanelFormat) -> Array:
        side = max(format.size, SMALLEST)
        pixels = np.empty((len(puzzles), len(puzzles[0].panels), format.channels, side, side), np.uint8)
        for own, puzzle in zip(pixels, puzzles, strict=True):
            Painter(puzzle.layers, side, puzzle.zoom, puzzle.bold).paint(puzzle.panels, own)
        if side == format.size:
            return pixels
        return np.stack([to_panels(to_images(own), format) for own in pixels])

    def rules(self, puzzle: Figures) -> dict[str, str]:
        words: dict[str, str] = {}
        for attribute, rule in puzzle.rules.items():
            if rule != CONSTANT:
                words[attribute.name if attribute.name not in words else f"second {attribute.name}"] = str(rule)
        return words

    def label(self, puzzles: Sequence[Figures]) -> dict[str, Array]:
        grid = self.options.task.grid
        rules = np.zeros((len(puzzles), 1, len(RULES)))
        aspects = np.zeros((len(puzzles), 1, len(ASPECTS)))
        fits = np.full((len(puzzles), len(puzzles[0].panels) - grid.context + grid.rows - 1, len(ASPECTS)), np.nan)
        for place, puzzle in enumerate(puzzles):
            choices = np.array(puzzle.panels[grid.context :])
            agrees = choices == choices[puzzle.answer]  # [K, attributes]
            for column, (attribute, rule) in enumerate(puzzle.rules.items()):
                aspect = ASPECTS.index(attribute.aspect)
                own = fits[place, grid.rows - 1 :, aspect]
                np.fmin(own, agrees[:, column], out=own)
                if rule != CONSTANT:
                    rules[place, 0, RULES.index(rule.name)] = aspects[place, 0, aspect] = 1
        return {"figure_rules": rules, "figure_aspects": aspects, "figure_fits": fits}


def _choose_rules(random: Random, layers: list[Layer], grid: Grid) -> dict[Attribute, Rule]:
    """The scene's first attribute has a rule, and so have a few others. The rest stay the same."""
    attributes = [Attribute(place, name) for place, layer in enumerate(layers) for name in layer.attributes]
    first, *others = attributes
    ruled = [first, *random.sample(others, min(len(others), random.choice(RULE_COUNTS) - 1))]
    rules = dict.fromkeys(attributes, CONSTANT)
    for attribute in ruled:
        rules[attribute] = choose_rule(random, layers[attribute.layer].scale(attribute.name), grid)
    for attribute in ruled:
        shape = Attribute(attribute.layer, "shape")
        # A turn or a flip shows only between two pictures of one shape, and a size is hard to judge otherwise.
        if attribute.name in (*POSES, "size") and rules[shape] != CONSTANT:
            own = rules[attribute]
            is_relative = own.name in ("progression", "reflection")
            rules[shape] = Rule("columns" if own.down else "rows") if is_relative else CONSTANT
    return rules


def _fill(
    random: Random, layers: list[Layer], rules: dict[Attribute, Rule], grid: Grid, count: int
) -> list[tuple[int, ...]] | None:
    """The context, the right choice and the wrong ones. None if these rules leave too few choices."""
    cells: list[Cells] = []
    # Each way to vary a choice: the attribute, and what its right value is XORed with, from 0.
    ways: list[tuple[int, list[int]]] = []
    for column, (attribute, rule) in enumerate(rules.items()):
        scale = layers[attribute.layer].scale(attribute.name)
        if scale.kind == "set":
            kept, *varied = random.sample(range(scale.size), min(5, scale.size))
            ending = random.getrandbits(scale.size) | 1 << kept  # so that no choice is blank
            own = follow_with_parts(random, rule, scale, grid, ending)
            if own is None:
                return None
            ways += [(column, [0, 1 << part]) for part in varied]
        else:
            own, others = follow(random, rule, scale, grid)
            ways.append((column, [0, *(own[-1] ^ other for other in others)]))
        cells.append(own)

    # Wrong choices break the rules first. They change what stays the same only where the rules give too few.
    is_ruled = [rule != CONSTANT for rule in rules.values()]
    random.shuffle(ways)
    ruled = [way for way in ways if is_ruled[way[0]]]
    spare = [way for way in ways if not is_ruled[way[0]]]
    while spare and prod(min(4, len(changes)) for _, changes in ruled) < count:
        ruled.append(spare.pop())
    combinations = impartial_choices(random, [changes for _, changes in ruled], count)
    if len(combinations) < count:
        return None
    *panels, right = zip(*cells, strict=True)
    for changes in combinations:
        choice = list(right)
        for (column, _), change in zip(ruled, changes, strict=True):
            choice[column] ^= change
        panels.append(tuple(choice))
    return panels
