"""Solvers, files of answers, the scoring loop and its results."""

from analogyzoo.evaluation.scoring import evaluate, measure, predict

__all__ = ["evaluate", "measure", "predict"]
