"""Modifiers tie objects together outside the tree: follow, look at, orbit, ride and anchor."""

from .system import Modifiers

__all__ = ["Modifiers"]
