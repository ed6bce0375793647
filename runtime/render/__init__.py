"""Draws views with OpenGL, and gives the passes of a render graph the API that they draw with.

moderngl is imported when the first `Renderer` is made, not before.
"""

from .frame import Frame
from .renderer import Renderer
from .shaders import ShaderError
from .stage import Stage
from .targets import ShadowMap, Target, Texture

__all__ = ["Frame", "Renderer", "ShaderError", "ShadowMap", "Stage", "Target", "Texture"]
