"""Headless tests: `expect`, and the types of what pytest's `wirework` fixture gives."""

from ...runtime.testing.games import GameUnderTest
from ...runtime.testing.graphs import GraphUnderTest
from ...runtime.testing.stubs import Stub
from .expecting import expect
from .harness import Harness

__all__ = ["GameUnderTest", "GraphUnderTest", "Harness", "Stub", "expect"]
