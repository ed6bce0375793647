"""The `wirework` command: thin doors, each of which imports what it needs when it is used."""

from .app import main

__all__ = ["main"]
