"""Turns soundscapes into blocks of buses. See docs/spatial-sound.md."""

from .tables import LONGEST_BLOCK
from .voices import MAX_VOICES, Voices

__all__ = ["LONGEST_BLOCK", "MAX_VOICES", "Voices"]
