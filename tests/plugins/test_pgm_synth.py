import json
from collections import Counter
from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from analogyzoo.plugin import PanelFormat
from analogyzoo_pgm import PgmSynth, regimes, render
from analogyzoo_pgm.triples import TRIPLES
from support import ROOT, generator

REGIMES = get_args(PgmSynth.model_fields["regime"].annotation)
LINES = ["diagonal down", "diagonal up", "vertical", "horizontal", "diamond", "circle"]
SHAPES = ["circle", "triangle", "square", "pentagon", "hexagon", "octagon", "star"]


def members(bits):
    return frozenset(value for value in range(10) if bits >> value & 1)


def relations_of(lines):
    """On plain sets, from the paper's definitions. It shares no code with the generator."""
    singles = all(len(cell) == 1 for line in lines for cell in line)
    holds = {
        "XOR": all(a ^ b == c for a, b, c in lines),
        "OR": all(a | b == c for a, b, c in lines),
        "AND": all(a & b == c for a, b, c in lines),
        "progression": singles and all(0 < min(b) - min(a) == min(c) - min(b) for a, b, c in lines),
        "consistent union": singles and len(set(lines[0])) == 3 and all(set(each) == set(lines[0]) for each in lines),
    }
    is_informative = all(all(line) and line[0] != line[1] for line in lines[:2])
    return {name for name, found in holds.items() if found and is_informative}


def defensible(sets):
    """The choices that keep every relation of the two complete rows or columns. It is told no triple."""
    aspects = [list(map(members, cells)) for cells in sets.values()]
    aspects.append([frozenset([cells.bit_count()]) for cells in sets["shape position"]])
    left = set(range(8))
    for cells in aspects:
        for one, two, three in ((cells[:3], cells[3:6], cells[6:8]), (cells[0:7:3], cells[1:8:3], cells[2:6:3])):
            if shown := relations_of([one, two]):
                left = {choice for choice in left if shown & relations_of([one, two, [*three, cells[8 + choice]]])}
    return left


@pytest.mark.parametrize("wrong_choices", ["faithful", "balanced"])
def test_exactly_one_choice_is_right(wrong_choices):
    benchmark = generator("pgm-synth", wrong_choices=wrong_choices)
    puzzles = [benchmark.puzzle("train", index) for index in range(5000)]
    assert [defensible(puzzle.sets) for puzzle in puzzles] == [{puzzle.answer} for puzzle in puzzles]
    counts = Counter(len(puzzle.triples) for puzzle in puzzles)
    assert [counts[each] / 50 for each in (1, 2, 3, 4)] == pytest.approx([68.5, 27.1, 4.3, 0.1], abs=1.5)
    assert {triple for puzzle in puzzles for triple in puzzle.triples} == set(TRIPLES) and len(TRIPLES) == 29


def held_out_in(puzzle, regime):
    aspects = {triple.aspect for triple in puzzle.triples}
    levels = {level for aspect in ("shape size", "shape colour", "line colour") for level in levels_of(puzzle, aspect)}
    return {
        "interpolation": any(level % 2 for level in levels),
        "extrapolation": any(level >= 5 for level in levels),
        "held-out-shape-colour": "shape colour" in aspects,
        "held-out-line-type": "line type" in aspects,
        "held-out-triples": bool(set(map(str, puzzle.triples)) & regimes.HELD_OUT_TRIPLES),
        "held-out-triple-pairs": bool(set(combinations(puzzle.triples, 2)) & set(regimes.held_out_triple_pairs())),
        "held-out-attribute-pairs": any(pair <= aspects for pair in regimes.HELD_OUT_ATTRIBUTE_PAIRS),
    }[regime]


def levels_of(puzzle, aspect):
    return frozenset().union(*map(members, puzzle.sets[aspect]))


@pytest.mark.parametrize("regime", [name for name in REGIMES if name != "neutral"])
def test_nothing_held_out_reaches_training(regime):
    benchmark = generator("pgm-synth", regime=regime, seed=len(regime))
    for split in ("train", "validation", "test"):
        puzzles = [benchmark.puzzle(split, index) for index in range(300)]
        assert {held_out_in(puzzle, regime) for puzzle in puzzles} == {split == "test"}
        assert all(defensible(puzzle.sets) == {puzzle.answer} for puzzle in puzzles)


def test_the_manual_has_our_lists():
    manual = (ROOT / "docs/generators.md").read_text()
    assert all(triple in manual for triple in regimes.HELD_OUT_TRIPLES)
    assert all(f"| {one} | {other} |" in manual for one, other in regimes.held_out_triple_pairs())


def test_a_real_puzzle_is_drawn_again(real_data):
    path = real_data / "matrices/released/pgm/PGM_neutral_train_50679.npz"
    shapes = np.full((3, 16, 9), -1)
    lines = np.full((16, 6), -1)
    for place, panel in enumerate(json.loads(path.with_suffix(".panels.json").read_text())):
        for line in panel["lines"]:
            lines[place, LINES.index(line["type"])] = list(render.LINE_GREYS).index(line["grey"])
        for shape in panel["shapes"]:
            cell = (shape["y"] // 40 - 1) * 3 + shape["x"] // 40 - 1
            size = list(render.AREAS).index(shape["marker_area"])
            shapes[:, place, cell] = SHAPES.index(shape["type"]), size, list(render.SHAPE_GREYS).index(shape["grey"])
    drawn = render.render(shapes, lines, PanelFormat(160, 1))[:, 0]
    real = np.load(path)["image"].reshape(16, 160, 160)
    assert np.abs(drawn.astype(int) - real).mean(axis=(1, 2)).max() < 0.5
