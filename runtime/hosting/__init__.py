"""Runs compiled graphs in a program that has a loop and objects of its own."""

from .handles import Message
from .runner import Runner
from .worlds import HostWorld, RayHit, SpriteWorld, World2D, World3D

__all__ = ["HostWorld", "Message", "RayHit", "Runner", "SpriteWorld", "World2D", "World3D"]
