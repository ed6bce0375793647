"""Several levels in one game: loading the next while one plays, and changing over."""

from .levels import Levels, LevelState
from .world import LevelWorld

__all__ = ["LevelState", "LevelWorld", "Levels"]
