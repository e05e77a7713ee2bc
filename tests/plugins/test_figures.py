import operator
from itertools import combinations

import numpy as np
import pytest

from analogyzoo.plugin import PanelFormat
from support import generator

LOGIC = (operator.or_, operator.and_, operator.xor, lambda a, b: a & ~b)


def lines_are_lawful(lines, scale):
    """Judges a filled grid, where the generator predicts a missing cell. The two share no code."""
    modulus = scale.size if scale.kind in ("turn", "ring") else 1000
    steps = [tuple(np.diff(line) % modulus) for line in lines]
    counts = np.array(lines) + 1
    has_three = len(lines[0]) == 3
    laws = [all(len(set(line)) == 1 for line in lines), len({tuple(sorted(line)) for line in lines}) == 1]
    laws[1] &= len(set(lines[0])) == len(lines[0])
    if scale.kind in ("ordinal", "count", "turn", "ring"):
        laws += [len(set(steps)) == 1, has_three and all(own[0] == own[1] for own in steps)]
    if scale.kind == "count":
        laws.append(len({tuple(line / line[0]) for line in counts}) == 1)
        if has_three:
            laws += [all(a + b == c for a, b, c in counts), all(a - b == c for a, b, c in counts)]
    if scale.kind in ("mirror", "set"):
        laws.append(len({tuple(each ^ line[0] for each in line) for line in lines}) == 1)
    if scale.kind == "set" and has_three:
        laws += [all(operation(a, b) == c for a, b, c in lines) for operation in LOGIC]
        laws.append(np.array_equal(lines, np.bitwise_or.outer([line[0] for line in lines], lines[0])))
    return any(laws)


def defensible(puzzle, grid):
    """Reads the panels' values and their scales, and neither the rules nor the answer."""
    scales = [layer.scale(name) for layer in puzzle.layers for name in layer.attributes]
    context, choices = puzzle.panels[: grid.context], puzzle.panels[grid.context :]
    lawful = {}
    for column, scale in enumerate(scales):
        for value in {choice[column] for choice in choices}:
            rows = np.reshape([*(panel[column] for panel in context), value], grid)
            lawful[column, value] = any(lines_are_lawful(lines.tolist(), scale) for lines in (rows, rows.T))
    return [place for place, choice in enumerate(choices) if all(lawful[each] for each in enumerate(choice))]


@pytest.mark.parametrize("grid, count", [("3x3", 5000), ("2x3", 2500), ("2x2", 2500)])
def test_exactly_one_choice_can_be_defended(grid, count):
    benchmark = generator("figures-synth", grid=grid, choices=[2, 5, 8, 12])
    puzzles = [benchmark.puzzle("train", index) for index in range(count)]
    shape = benchmark.options.task.grid
    assert [defensible(puzzle, shape) for puzzle in puzzles] == [[puzzle.answer] for puzzle in puzzles]
    assert {len(puzzle.panels) - shape.context for puzzle in puzzles} == {2, 5, 8, 12}


def test_no_outline_is_in_two_splits():
    benchmark = generator("figures-synth", grid="2x2", choices=[2])
    outlines = [
        {
            (shape.outline.round(3) + 0).tobytes()
            for index in range(1000)
            for layer in benchmark.puzzle(split, index).layers
            for shape in layer.shapes
        }
        for split in ("train", "validation", "test")
    ]
    assert min(map(len, outlines)) > 150
    assert not any(one & other for one, other in combinations(outlines, 2))


@pytest.mark.parametrize("channels", [1, 3])
def test_the_choices_differ_in_their_pixels(channels):
    benchmark = generator("figures-synth", any_colours=0.5 if channels == 3 else 0)
    puzzles = [benchmark.puzzle("test", index) for index in range(270)]
    steady = [puzzle._replace(pen=puzzle.pen._replace(wobble=0)) for puzzle in puzzles]
    panels = benchmark.draw(steady, PanelFormat(80, channels))
    choices = panels[:, 8:].astype(np.int16)
    for one, other in combinations(range(8), 2):
        changed = (np.abs(choices[:, one] - choices[:, other]) > 24).any(axis=1).sum(axis=(1, 2))
        assert changed.min() >= 8


def test_the_choices_alone_give_nothing_away():
    benchmark = generator("figures-synth")
    scores = []
    for index in range(4000):
        puzzle = benchmark.puzzle("train", index)
        choices = np.array(puzzle.panels[8:])
        likeness = (choices[:, None] == choices).sum(axis=(1, 2))
        best = likeness == likeness.max()
        scores.append(best[puzzle.answer] / best.sum())
    assert np.mean(scores) == pytest.approx(1 / 8, abs=0.015)
