"""Models and recipes against benchmarks, and sweeps of one recipe against its own settings."""

from analogyzoo.leaderboard.building import build_leaderboard
from analogyzoo.leaderboard.presenting import Leaderboard
from analogyzoo.leaderboard.sweeping import sweep

__all__ = ["Leaderboard", "build_leaderboard", "sweep"]
