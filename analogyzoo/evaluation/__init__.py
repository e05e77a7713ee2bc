"""Solvers, files of answers, the scoring loop and its results. A plugin's solver is made from these two classes."""

from analogyzoo.evaluation.solver import Puzzles, Solver

__all__ = ["Puzzles", "Solver"]
