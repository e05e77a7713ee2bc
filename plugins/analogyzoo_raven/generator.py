"""`raven-synth`: puzzles with the distribution of RAVEN's generator, though not its random stream.

It departs in one way: a puzzle is drawn again, under the same rules, if a second choice can be defended or
two choices look the same.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from analogyzoo.data import Array, GeneratedBenchmark
from analogyzoo.plugin import PanelFormat
from analogyzoo_raven import LABELS, RavenSynth
from analogyzoo_raven.choices import Editor
from analogyzoo_raven.layouts import LAYOUTS, RULED, Panel
from analogyzoo_raven.regimes import Regime
from analogyzoo_raven.render import appearance, render
from analogyzoo_raven.rules import Rules, fill, in_words, rule_classes
from analogyzoo_raven.solver import fits


class Matrix(NamedTuple):
    layout: str
    rules: list[Rules]
    panels: list[Panel]
    answer: int
    fits: list[list[bool]]
    """For each choice, which of the rules it keeps."""

    @property
    def slices(self) -> dict[str, str]:
        return {"layout": self.layout}


class RavenGenerator(GeneratedBenchmark[Matrix]):
    options: RavenSynth

    def __init__(self, options: RavenSynth) -> None:
        super().__init__(options)
        self.regimes = {testing: Regime(options, testing) for testing in (False, True)}

    def sample(self, random: Random, split: str, index: int) -> Matrix:
        regime = self.regimes[split == "test"]
        layout = regime.layouts[index % len(regime.layouts)]
        components = layout.components
        rules = regime.choose_rules(random, layout)
        scheme = getattr(Editor(random, components, rules), self.options.wrong_choices.replace("-", "_"))
        while True:
            parts = [fill(random, *pair) for pair in zip(components, rules, strict=True)]
            *context, right = zip(*parts, strict=True)
            choices = scheme(right)
            random.shuffle(choices)
            kept = fits(components, context + choices)
            answer = choices.index(right)
            defensible = [place for place, choice in enumerate(kept) if all(choice)]
            if defensible == [answer] and len({appearance(components, choice) for choice in choices}) == 8:
                return Matrix(layout.name, rules, context + choices, answer, kept)

    def draw(self, puzzles: Sequence[Matrix], format: PanelFormat) -> Array:
        return render([(LAYOUTS[puzzle.layout], puzzle.panels) for puzzle in puzzles], format)

    def rules(self, puzzle: Matrix) -> dict[str, str]:
        return in_words(rule_classes(puzzle.rules))

    def label(self, puzzles: Sequence[Matrix]) -> dict[str, Array]:
        rule = np.full((len(puzzles), 1, 8), np.nan)
        kept = np.full((len(puzzles), 10, 8), np.nan)
        for place, puzzle in enumerate(puzzles):
            classes = rule_classes(puzzle.rules)
            rule[place, 0, : len(classes)] = classes
            kept[place, 2:, : len(classes)] = puzzle.fits
        return {"rule": rule, "fits": kept, **_describe_panels(puzzles)}


def _describe_panels(puzzles: Sequence[Matrix]) -> dict[str, Array]:
    """Counts, slots and the share of shapes at each level, for both components of every panel."""
    panels = [panel for puzzle in puzzles for panel in puzzle.panels]
    parts = [part for panel in panels for part in panel]
    places = [2 * index + component for index, panel in enumerate(panels) for component in range(len(panel))]
    owners = np.repeat(places, [len(part.slots) for part in parts])  # one for each shape
    counts = np.bincount(owners, minlength=2 * len(panels)).astype(float)[:, None]
    counts[counts == 0] = np.nan  # the layout has no second component

    def tally(name: str, levels: list[int]) -> Array:
        size = LABELS[name].size
        return np.bincount(owners * size + levels, minlength=len(counts) * size).reshape(-1, size)

    labels = {
        name: tally(name, [level for part in parts for level in part.looks[look]]) / counts
        for look, name in zip(RULED, ("type", "size", "colour"), strict=True)
    }
    labels["slots"] = np.where(
        np.isnan(counts), np.nan, tally("slots", [slot for part in parts for slot in part.slots])
    )
    labels["count"] = counts - 1
    return {name: values.reshape(len(puzzles), 16, -1) for name, values in labels.items()}
