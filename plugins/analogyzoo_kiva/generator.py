"""`kiva-synth`. The challenge's own generator is unpublished, so this follows its pictures and annotations."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from analogyzoo.data import Array, GeneratedBenchmark, digest
from analogyzoo.plugin import LUMA, PanelFormat, ZooError
from analogyzoo_kiva import KivaSynth
from analogyzoo_kiva.concepts import (
    COLOUR,
    CONCEPT_SETS,
    COUNTING,
    PARAMETERS,
    RESIZING,
    Change,
    Concept,
    PanelState,
    pose_of,
    scales_of,
    shows_any,
)
from analogyzoo_kiva.objects import FolderObjects, Objects, ProceduralObjects
from analogyzoo_kiva.render import Sprite, draw_panel, roughen, shrink_to_fit
from analogyzoo_kiva.trials import Plan, plan_trial

ATTEMPTS = 20
TINT_CLASSES = (None, *PARAMETERS[COLOUR])


class Trial(NamedTuple):
    concept: Concept
    objects: tuple[str, str]
    """That of A and B, and that of C and the options."""
    states: list[PanelState]
    """A, B, C and the three options."""
    changes: list[Change]
    """From A to B, and from C to each option."""
    answer: int
    columns: int
    rough: int | None
    """The seed of its imperfections, if it has any."""

    @property
    def slices(self) -> dict[str, str]:
        return {"level": self.concept.level, "domain": self.concept.domain}

    @property
    def zoom(self) -> float:
        """Objects start at half size where they may double."""
        return 0.5 if RESIZING in self.concept.change else 1


class KivaGenerator(GeneratedBenchmark[Trial]):
    options: KivaSynth

    @cached_property
    def objects(self) -> Objects:
        folder = self.options.objects
        return FolderObjects(folder) if folder else ProceduralObjects(self.options.seed)

    @cached_property
    def concepts(self) -> dict[bool, list[Concept]]:
        """For testing, and for the other splits. Shuffled, so that a batch of consecutive trials mixes the domains."""
        held_out = self.options.held_out
        concepts = [concept for name in self.options.concepts for concept in CONCEPT_SETS[name]]
        concepts = Random(0).sample(concepts, len(concepts))
        if not held_out:
            return {False: concepts, True: concepts}
        by_split = {
            testing: [concept for concept in concepts if shows_any(concept.change, held_out) == testing]
            for testing in (False, True)
        }
        if not all(by_split.values()):
            amount = "all" if by_split[True] else "none"
            raise ZooError(f"held_out: it covers {amount} of the concepts in {', '.join(self.options.concepts)}.")
        return by_split

    def stamp(self) -> str:
        return digest(super().stamp(), self.objects.stamp)

    def sample(self, random: Random, split: str, index: int) -> Trial:
        options = self.options
        concept, plan = self._plan(random, split == "test", index)
        order = random.sample(range(3), 3)
        states = plan.states
        return Trial(
            concept,
            self.objects.pick_two(random, split, options.min_asymmetry if concept.changes_pose else 0),
            states[:3] + [states[3 + place] for place in order],
            [plan.options[place] for place in (0, *order)],
            answer=order.index(0),
            columns=random.choice(options.count_columns) if COUNTING in concept.change else 1,
            rough=random.getrandbits(32) if random.random() < options.rough else None,
        )

    def draw(self, puzzles: Sequence[Trial], format: PanelFormat) -> Array:
        pixels = np.full((len(puzzles), 6, 3, format.size, format.size), 255, np.uint8)
        for canvases, trial in zip(pixels, puzzles, strict=True):
            sprites = [Sprite(self.objects.ink(name)) for name in trial.objects]
            for place, state in enumerate(trial.states):
                draw_panel(canvases[place], sprites[0 if place < 2 else 1], state, trial.zoom, trial.columns)
            if trial.rough is not None:
                roughen(canvases, np.random.default_rng(trial.rough))
        if format.channels == 3:
            return pixels
        grey = np.einsum("bpchw,c->bphw", pixels, np.array(LUMA, np.float32)).round().astype(np.uint8)
        return grey[:, :, None]

    def rules(self, puzzle: Trial) -> dict[str, str]:
        return puzzle.changes[0] or {"no": "change"}

    def label(self, puzzles: Sequence[Trial]) -> dict[str, Array]:
        return {
            "copies": np.array([[[state.copies - 1] for state in trial.states] for trial in puzzles]),
            "tint": np.array([[[TINT_CLASSES.index(state.tint)] for state in trial.states] for trial in puzzles]),
            "pose": np.array([[[_visible_pose(trial, change)] for change in trial.changes] for trial in puzzles]),
            "stretch": np.log2([_stretches(trial) for trial in puzzles]),
        }

    def _plan(self, random: Random, testing: bool, index: int) -> tuple[Concept, Plan]:
        """Before the test split, not even a wrong option shows what is held out. A concept that must is passed over."""
        options = self.options
        concepts = self.concepts[testing]
        for attempt in range(ATTEMPTS * len(concepts)):
            concept = concepts[(index + attempt // ATTEMPTS) % len(concepts)]
            plan = plan_trial(random, concept, options.wrong_choices == "balanced", options.no_change)
            if not options.held_out:
                return concept, plan
            shown = [shows_any(change, options.held_out) for change in plan.options]
            if shown[0] if testing else not any(shown):
                return concept, plan
        raise ZooError("held_out: every other concept needs a wrong option that is held out.")


def _visible_pose(trial: Trial, change: Change) -> float:
    """Unknown where the object may be symmetric, and so look flipped or turned though it is not."""
    return pose_of(change) if trial.concept.changes_pose else np.nan


def _stretches(trial: Trial) -> list[Array]:
    """By what each row multiplies width and height, as drawn."""
    a, b, c, *options = (shrink_to_fit(state.matrix, trial.zoom) for state in trial.states)
    fits = [b / a, *(option / c for option in options)]
    return [
        fit * np.array(scales_of(change.get(RESIZING, "1XY"))) for fit, change in zip(fits, trial.changes, strict=True)
    ]
