"""Solvers, files of answers, the scoring loop and its results. These names are what a plugin's solver is made from."""

from analogyzoo.evaluation.gradebook import Grade, Grades
from analogyzoo.evaluation.replies import choice_in
from analogyzoo.evaluation.results import Lapse, Subject
from analogyzoo.evaluation.solver import Puzzles, Solver

__all__ = ["Grade", "Grades", "Lapse", "Puzzles", "Solver", "Subject", "choice_in"]
