"""`pgm-synth`: PGM-style puzzles. DeepMind's generator is unpublished, so this follows the paper and a real file."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from analogyzoo.data import Array, GeneratedBenchmark, impartial_choices
from analogyzoo.plugin import PanelFormat
from analogyzoo_pgm import SET_LABELS, PgmSynth, regimes
from analogyzoo_pgm.relations import Domain, fill, shows_a_relation, subsets
from analogyzoo_pgm.render import ARRANGEMENT_BYTES, arrange, render
from analogyzoo_pgm.triples import BITS, LOGIC, MOST_TRIPLES, RELATIONS, Triple, slices_of

PANELS = 16
PLACES = tuple(range(9))
SHAPE_TYPES = tuple(range(7))
LINE_TYPES = tuple(range(6))
TRANSPOSED = (0, 3, 6, 1, 4, 7, 2, 5, *range(8, PANELS))
ALSO_BROKEN = 0.25
"""The chance that a wrong choice breaks each further triple."""


class Matrix(NamedTuple):
    triples: tuple[Triple, ...]
    by_columns: bool
    sets: dict[str, list[int]]
    """For each aspect of `SET_LABELS`, the set of values in each of the 16 panels."""
    answer: int
    arrangement: bytes
    """Random numbers that decide which object takes which value of its panel's sets."""

    @property
    def slices(self) -> dict[str, str]:
        words = (word for triple in self.triples for word in triple)
        return slices_of(words, len(self.triples)) | {"direction": "columns" if self.by_columns else "rows"}


class PgmGenerator(GeneratedBenchmark[Matrix]):
    options: PgmSynth

    def sample(self, random: Random, split: str, index: int) -> Matrix:
        testing = split == "test"
        triples = regimes.choose_structure(random, self.options.regime, testing)
        levels = regimes.levels(self.options.regime, testing)
        answer = random.randrange(8)
        sets = Composer(random, self.options, triples, levels).compose(answer)
        by_columns = random.random() < 0.5
        if by_columns:
            sets = {aspect: [cells[place] for place in TRANSPOSED] for aspect, cells in sets.items()}
        return Matrix(triples, by_columns, sets, answer, random.randbytes(ARRANGEMENT_BYTES))

    def draw(self, puzzles: Sequence[Matrix], format: PanelFormat) -> Array:
        noise = np.frombuffer(b"".join(puzzle.arrangement for puzzle in puzzles), np.uint8)
        sets = {aspect: cells.flatten() for aspect, cells in _stacked(puzzles).items()}
        panels = render(*arrange(sets, noise), format)
        return panels.reshape(len(puzzles), PANELS, *panels.shape[1:])

    def rules(self, puzzle: Matrix) -> dict[str, str]:
        return {triple.aspect: triple.relation for triple in puzzle.triples}

    def label(self, puzzles: Sequence[Matrix]) -> dict[str, Array]:
        triples = np.zeros((len(puzzles), MOST_TRIPLES, len(BITS)))
        for bits, puzzle in zip(triples, puzzles, strict=True):
            bits[: len(puzzle.triples)] = [[name in triple for name in BITS] for triple in puzzle.triples]
        labels: dict[str, Array] = {
            "meta_target": triples.max(axis=1, keepdims=True),
            "triples": triples.reshape(len(puzzles), 1, -1),
        }
        for aspect, cells in _stacked(puzzles).items():
            name, label = SET_LABELS[aspect]
            labels[name] = cells[..., None] >> np.arange(label.size) & 1
        labels["shape_number"] = labels["shape_positions"].sum(axis=2, keepdims=True)
        return labels | _relation_labels(puzzles)


def _relation_labels(puzzles: Sequence[Matrix]) -> dict[str, Array]:
    """A triple on the number of shapes goes with their positions, since a puzzle never has both."""
    relations = np.zeros((len(puzzles), 1, len(SET_LABELS)))
    fits = np.ones((len(puzzles), 10, len(SET_LABELS)))
    for place, puzzle in enumerate(puzzles):
        for triple in puzzle.triples:
            counts = triple.attribute == "number"
            aspect = "shape position" if counts else triple.aspect
            field = list(SET_LABELS).index(aspect)
            choices = np.array((_numbers if counts else list)(puzzle.sets[aspect][8:]))
            relations[place, 0, field] = 1 + RELATIONS.index(triple.relation) + len(RELATIONS) * puzzle.by_columns
            fits[place, 2:, field] = choices == choices[puzzle.answer]
    return {"aspect_relations": relations, "aspect_fits": fits}


def _stacked(puzzles: Sequence[Matrix]) -> dict[str, Array]:
    """Each aspect's sets, `[B, P]`."""
    return {aspect: np.array([puzzle.sets[aspect] for puzzle in puzzles]) for aspect in SET_LABELS}


class Composer:
    """Fills one puzzle's panels, with its relations along the rows."""

    def __init__(self, random: Random, options: PgmSynth, triples: Sequence[Triple], levels: tuple[int, ...]) -> None:
        self.random = random
        self.options = options
        self.relations = {triple.aspect: triple.relation for triple in triples}
        # A set of k sizes needs k shapes, and a set of k line colours k lines.
        self.fewest_shapes = self._objects_needed(["shape size", "shape colour", "shape type"], most=4)
        self.fewest_lines = self._objects_needed(["line colour"], most=3)
        self.domains = {
            "shape size": Domain(levels, 1, self.fewest_shapes),
            "shape colour": Domain(levels, 1, self.fewest_shapes),
            "shape type": Domain(SHAPE_TYPES, 1, self.fewest_shapes),
            "shape number": Domain(tuple(range(self.fewest_shapes, 10)), 1, 1),
            "shape position": Domain(PLACES, max(1, self.fewest_shapes), len(PLACES)),
            "line colour": Domain(levels, 1, self.fewest_lines),
            "line type": Domain(LINE_TYPES, max(1, self.fewest_lines), len(LINE_TYPES)),
        }

    def compose(self, answer: int) -> dict[str, list[int]]:
        while True:
            sets = self._ruled(answer)
            if "shape position" not in sets or not shows_a_relation(_numbers(sets["shape position"])):
                break
        if "shape position" not in sets:
            sets["shape position"] = self._positions(sets.pop("shape number", None))
        if "line type" not in sets:
            sets["line type"] = self._line_types()
        for aspect in ("shape type", "shape size", "shape colour", "line colour"):
            if aspect not in sets:
                objects = sets["line type" if aspect == "line colour" else "shape position"]
                sets[aspect] = self._looks(self.domains[aspect].values, objects)
        return sets

    def _objects_needed(self, aspects: list[str], most: int) -> int:
        relations = [self.relations[aspect] for aspect in aspects if aspect in self.relations]
        if not any(relation in LOGIC for relation in relations):
            return min(1, len(relations))
        return self.random.randint(2, most)

    def _ruled(self, answer: int) -> dict[str, list[int]]:
        """The 16 sets of each aspect that has a triple."""
        filled = {
            aspect: fill(self.random, relation, self.domains[aspect]) for aspect, relation in self.relations.items()
        }
        choices = self._choices([[cells[8], *wrong] for cells, wrong in filled.values()])
        right, *wrong = choices
        self.random.shuffle(wrong)
        by_aspect = zip(*wrong[:answer], right, *wrong[answer:], strict=True)
        return {aspect: [*cells[:8], *own] for (aspect, (cells, _)), own in zip(filled.items(), by_aspect, strict=True)}

    def _choices(self, values: list[list[int]]) -> list[tuple[int, ...]]:
        """`values` has each ruled aspect's right set and then wrong ones. The right choice comes first."""
        random = self.random
        if self.options.wrong_choices == "balanced":
            order = random.sample(range(len(values)), len(values))
            choices = impartial_choices(random, [values[place] for place in order], 8)
            choices = [tuple(choice[order.index(place)] for place in range(len(values))) for choice in choices]
            # Where there are too few values, repeating just one keeps the most choices alike.
            return choices + [random.choice(choices[1:])] * (8 - len(choices))
        choices = [tuple(own[0] for own in values)]
        for _ in range(7):
            broken = random.choice(values)
            choices.append(
                tuple(
                    random.choice(own[1:]) if own is broken or random.random() < ALSO_BROKEN else own[0]
                    for own in values
                )
            )
        return choices

    def _positions(self, numbers: list[int] | None) -> list[int]:
        """Where no triple governs them. `numbers` are the sets of a triple on the number of shapes."""
        random = self.random
        if numbers:
            counts = [number.bit_length() - 1 for number in numbers]
        elif not self.fewest_shapes and random.random() < 0.5:
            return [0] * PANELS
        elif self._distracts():
            return self._varying_positions()
        else:
            counts = [random.randint(max(1, self.fewest_shapes), 9)] * PANELS
            if not self._distracts():
                return [random.choice(subsets(PLACES, counts[0]))] * PANELS
        return self._random_sets(PLACES, counts)

    def _varying_positions(self) -> list[int]:
        """The counts are drawn again too, since some force a relation: two full grids make a third by OR."""
        while True:
            counts = self.random.choices(range(max(1, self.fewest_shapes), 10), k=PANELS)
            positions = self._draw_sets(PLACES, counts)
            if not (shows_a_relation(positions) or shows_a_relation(_numbers(positions))):
                return positions

    def _line_types(self) -> list[int]:
        random = self.random
        if not self.fewest_lines and random.random() < 0.5:
            return [0] * PANELS
        possible = range(max(1, self.fewest_lines), 5)
        if self._distracts():
            return self._random_sets(LINE_TYPES, random.choices(possible, k=PANELS))
        return [random.choice(subsets(LINE_TYPES, random.choice(possible)))] * PANELS

    def _looks(self, values: tuple[int, ...], objects: list[int]) -> list[int]:
        """An attribute with no triple: one value throughout, or a random one for each object."""
        if not any(objects) or not self._distracts():
            fixed = 1 << self.random.choice(values)
            return [fixed if present else 0 for present in objects]
        # As many different values as independent draws would give on average.
        distinct = [round(len(values) * (1 - (1 - 1 / len(values)) ** count)) for count in range(10)]
        return self._random_sets(values, [distinct[present.bit_count()] for present in objects])

    def _random_sets(self, values: tuple[int, ...], sizes: list[int]) -> list[int]:
        """Sets of these sizes that show no relation."""
        while True:
            sets = self._draw_sets(values, sizes)
            if not shows_a_relation(sets):
                return sets

    def _draw_sets(self, values: tuple[int, ...], sizes: list[int]) -> list[int]:
        uniform = self.random.random  # several times quicker than `choice`
        menus = [subsets(values, size) for size in sizes]
        return [menu[int(uniform() * len(menu))] for menu in menus]

    def _distracts(self) -> bool:
        return self.random.random() < self.options.distraction


def _numbers(positions: list[int]) -> list[int]:
    return [1 << each.bit_count() for each in positions]
