"""Scores models and recipes on several benchmarks, and lays the scores out as one table."""

from analogyzoo.leaderboard.board import Cell, Leaderboard, Row
from analogyzoo.leaderboard.building import build_leaderboard

__all__ = ["Cell", "Leaderboard", "Row", "build_leaderboard"]
