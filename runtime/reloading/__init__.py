"""Fits a game's state to edited graphs: for hot reload, and for snapshots of an earlier build."""

from .carrying import carry_over, copy_over

__all__ = ["carry_over", "copy_over"]
