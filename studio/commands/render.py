"""Looking into a frame."""

from typing import TYPE_CHECKING

from .command import Command

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    looking, step = window.looking, window.looking.stepper.step

    def is_previewed() -> bool:
        return looking.preview.setting is not None

    return [
        Command("Game", "Next Pass", lambda: step(1), ["F8"], is_previewed, starts_group=True),
        Command("Game", "Previous Pass", lambda: step(-1), ["Shift+F8"], is_previewed),
        Command("Game", "Measure Simplification", looking.meter.measure, ["Ctrl+F8"]),
        Command("View", "Thumbnails On or Off", looking.bar.thumbnails.toggle),
    ]
