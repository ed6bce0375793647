"""Rows of port values as CSV, read as spreadsheets save them. See docs/csv.md."""

from .reading import read_filled_cells, read_numbered_rows, read_rows
from .writing import write_rows

__all__ = ["read_filled_cells", "read_numbered_rows", "read_rows", "write_rows"]
