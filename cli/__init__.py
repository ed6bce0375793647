"""The `wirework` command: thin doors, each of which imports what it needs when it is used."""

from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command. It is imported only now, since every pytest run loads this package."""
    from . import app

    return app.main(arguments)
