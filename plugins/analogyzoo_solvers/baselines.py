"""The two floors that every leaderboard shows."""

import numpy as np

from analogyzoo.data import Array, blind_vote
from analogyzoo.evaluation import Puzzles, Solver


class ChanceSolver(Solver):
    needs_pixels = False
    batch_size = 4096

    def answer(self, puzzles: Puzzles) -> Array:
        return np.zeros((len(puzzles.records), puzzles.task.choices))


class BlindVote(Solver):
    def answer(self, puzzles: Puzzles) -> Array:
        return blind_vote(puzzles.panels[:, puzzles.task.grid.context :])
