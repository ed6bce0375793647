"""CSV for `wirework eval`: rows of port values, read as spreadsheets save them. See docs/csv.md."""

from .reading import read_rows
from .writing import write_rows

__all__ = ["read_rows", "write_rows"]
