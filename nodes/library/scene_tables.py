"""Values for a scene's graphs that are kept in a spreadsheet."""

from typing import Annotated

from .. import Asset, node

TABLE_SUFFIXES = (".csv", ".tsv")


@node("scene.table")
def table(
    file: Annotated[str, Asset(*TABLE_SUFFIXES), "It has a `name` column, and one for each input."],
) -> str:
    """Sets the inputs of objects' graphs from a CSV file, which has a row for each object.

    The compiler reads it, so the game doesn't need the file. Its output is the file's path.
    """
    return file
