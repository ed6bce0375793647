"""Fits a game's state to edited graphs: for hot reload, and for snapshots of an earlier build."""

from .carrying import carry_over, copy_over
from .restoring import origin_for, restore_fitted

__all__ = ["carry_over", "copy_over", "origin_for", "restore_fitted"]
