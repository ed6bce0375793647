"""The `wirework` command: thin doors, each of which imports what it needs when it is used."""

from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command. It is imported only now, since every pytest run loads this package."""
    from ..runtime.collecting import exit_lightly
    from . import app

    if arguments is None:  # the process is the command's own
        exit_lightly()
    return app.main(arguments)
