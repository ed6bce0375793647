"""Flex layout of a tree of widgets, in units of which a picture is `HEIGHT` high."""

from .layout import HEIGHT, forget_layout, is_at, lay_out, scrolled

__all__ = ["HEIGHT", "forget_layout", "is_at", "lay_out", "scrolled"]
