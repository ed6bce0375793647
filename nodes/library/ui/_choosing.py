"""Lets a wire choose a widget's file. A path can't be wired, since a pack must know of each."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

from ...widgets import Sizes

Choice = Annotated[str, Sizes, "Shows the one of `choices` with this name, such as `sword`."]


def chosen(name: str, choices: Sequence[str], otherwise: str) -> str:
    """The file whose name, less its folder and its suffix, is that."""
    return next((each for each in choices if PurePosixPath(each).stem == name), otherwise)
