"""Saves a run as a test that is true of today's graphs, and on other platforms.

trace ──► recorded ──► surveying, inputs ──► script ──► trials ──► choosing ──► writing
"""

from .making import Saved
from .saving import check_name, save_as_test
from .script import NoTestError

__all__ = ["NoTestError", "Saved", "check_name", "save_as_test"]
