"""Invents a puzzle: a scene, a rule for some of its attributes, and choices that give nothing away."""

from collections.abc import Sequence
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from analogyzoo.data import Array, GeneratedBenchmark, impartial_choices, to_images, to_panels
from analogyzoo.plugin import Grid, PanelFormat
from analogyzoo_figures import ASPECTS, RULES, FiguresSynth
from analogyzoo_figures.fills import pick_colours
from analogyzoo_figures.layers import ASPECT_OF, COUNTS, TRAITS, Layer
from analogyzoo_figures.render import Painter, Pen
from analogyzoo_figures.rules import CONSTANT, Cells, Rule, choose_rule, follow, follow_with_parts
from analogyzoo_figures.scenes import APART, SCENES

SMALLEST = 64
"""Smaller panels are drawn at this size and shrunk."""
POSES = ("turn", "mirror")
RULE_COUNTS = {0: 1, 1: 6, 2: 9, 3: 7, 4: 3, 5: 1}
"""With the odds of each."""
LINE_WIDTHS = (0.7, 0.7, 0.7, 1, 1.7)
WOBBLES = (0, 0, 0, 0.005, 0.01, 0.015)
ALSO_SPARE = 0.5
"""The share of puzzles whose wrong choices change something that stays the same, even if they need not."""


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
    pen: Pen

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
        if random.random() < self.options.any_colours:
            layers = [_recoloured(random, layer) for layer in layers]
        right = panels.pop(grid.context)
        answer = random.randrange(count)
        panels.insert(grid.context + answer, right)
        pen = Pen(
            zoom=round(random.uniform(0.85, 1), 3),
            width=random.choice(LINE_WIDTHS),
            outlines=scene not in APART or random.random() < 0.6,
            wobble=random.choice(WOBBLES),
            seed=random.getrandbits(32),
        )
        return Figures(scene, layers, rules, panels, answer, pen)

    def draw(self, puzzles: Sequence[Figures], format: PanelFormat) -> Array:
        side = max(format.size, SMALLEST)
        pixels = np.empty((len(puzzles), len(puzzles[0].panels), format.channels, side, side), np.uint8)
        for own, puzzle in zip(pixels, puzzles, strict=True):
            Painter(puzzle.layers, side, puzzle.pen).paint(puzzle.panels, own)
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
        traits = np.stack([_traits(puzzle) for puzzle in puzzles])
        counts = np.full((*traits.shape[:2], 2), np.nan)
        for place, puzzle in enumerate(puzzles):
            for column, (attribute, rule) in enumerate(puzzle.rules.items()):
                if attribute.name in COUNTS and attribute.layer < 2:
                    counts[place, :, attribute.layer] = [panel[column] for panel in puzzle.panels]
                if rule != CONSTANT:
                    rules[place, 0, RULES.index(rule.name)] = 1
                    aspects[place, 0, ASPECTS.index(attribute.aspect)] = 1
        right = traits[range(len(puzzles)), [grid.context + puzzle.answer for puzzle in puzzles], None]
        fits = np.where(np.isnan(right), np.nan, traits[:, grid.context - grid.rows + 1 :] == right)
        fits[:, : grid.rows - 1] = np.nan  # only the last row has a choice in it
        return {
            "figure_rules": rules,
            "figure_aspects": aspects,
            "figure_traits": traits,
            "figure_fits": fits,
            "figure_counts": counts,
            "figure_headings": np.stack([_headings(puzzle) for puzzle in puzzles]),
        }


def _recoloured(random: Random, layer: Layer) -> Layer:
    return layer._replace(fills=pick_colours(random, len(layer.fills))) if "fill" in layer.attributes else layer


def _headings(puzzle: Figures) -> Array:
    """`[P, 4]`: the cosine and sine of where each of the first two layers points, if a notch or a dot shows it."""
    values = dict(zip(puzzle.rules, np.array(puzzle.panels).T, strict=True))
    headings = np.full((len(puzzle.panels), 2), complex(np.nan, np.nan))
    for place, layer in enumerate(puzzle.layers[:2]):
        if "turn" in layer.attributes and (layer.notch or layer.kind == "lines"):
            headings[:, place] = 1j ** (4 * values[Attribute(place, "turn")] / layer.turns)
    return headings.view(float)


def _traits(puzzle: Figures) -> Array:
    """`[P, 10]`: for each trait of the first two layers, a number that is the same in panels that share it."""
    values = dict(zip(puzzle.rules, np.array(puzzle.panels).T, strict=True))
    traits = np.full((len(puzzle.panels), 2, len(TRAITS)), np.nan)
    for place, layer in enumerate(puzzle.layers[:2]):
        for field, (trait, names) in enumerate(TRAITS.items()):
            own = [name for name in layer.attributes if name in names]
            if trait == "pose" and not own:
                continue
            if trait == "pose" and layer.shapes and not layer.notch:  # the poses of two shapes cannot be compared
                own.append("shape")
            traits[:, place, field] = sum(16**digit * values[Attribute(place, name)] for digit, name in enumerate(own))
    return traits.reshape(len(traits), -1)


def _choose_rules(random: Random, layers: list[Layer], grid: Grid) -> dict[Attribute, Rule]:
    """The scene's first attribute has a rule, and so have a few others. The rest stay the same."""
    attributes = [Attribute(place, name) for place, layer in enumerate(layers) for name in layer.attributes]
    first, *others = attributes
    [count] = random.choices(list(RULE_COUNTS), list(RULE_COUNTS.values()))
    ruled = [first, *random.sample(others, len(others))][:count]
    rules = dict.fromkeys(attributes, CONSTANT)
    for attribute in ruled:
        rules[attribute] = choose_rule(random, layers[attribute.layer].scale(attribute.name), grid)
    for attribute in ruled:
        shape = Attribute(attribute.layer, "shape")
        # A turn or a flip shows only between two pictures of one shape, and a size is hard to judge otherwise.
        layer = layers[attribute.layer]
        is_pose = attribute.name in POSES and not layer.notch
        is_size = attribute.name in TRAITS["size"] and not layer.is_regular
        if (is_pose or is_size) and rules.get(shape, CONSTANT) != CONSTANT:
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
            if own is None or (0 in own and len(layers[attribute.layer].attributes) > 1):  # a blank would hide those
                return None
            ways += [(column, [0, 1 << part]) for part in varied]
        else:
            own, others = follow(random, rule, scale, grid)
            ways.append((column, [0, *(own[-1] ^ other for other in others)]))
        cells.append(own)

    # Wrong choices break the rules first, and change what stays the same where the rules give too few.
    is_ruled = [rule != CONSTANT for rule in rules.values()]
    random.shuffle(ways)
    ruled = [way for way in ways if is_ruled[way[0]]]
    spare = [way for way in ways if not is_ruled[way[0]]]
    if spare and random.random() < ALSO_SPARE:
        ruled.insert(min(1, len(ruled)), spare.pop())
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
