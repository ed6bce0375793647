"""What names a project's files. `compiler.refactoring.move_files` mends it when they move."""

from .uses import Use, Uses, unused_assets, uses_of

__all__ = ["Use", "Uses", "unused_assets", "uses_of"]
