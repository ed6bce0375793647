"""Draws views with OpenGL, and gives the passes of a render graph the API that they draw with.

moderngl is imported when the first `Renderer` is made, not before.
"""

from ..world.made import Made, MadeTexture, PartShader
from .capabilities import Capabilities, Need, Quality
from .costs import Cost
from .device import AllocationError
from .following import made_from
from .frame import EVERYTHING, Frame
from .groups import Group
from .hosted.renderer import HostRenderer
from .images import Depth, GBuffer, ShadowMap, Target, Texture, Viewport
from .memory import Format, Size
from .redrawing import redraws
from .renderer import Renderer
from .residency.readout import Residency
from .shaders import ShaderError
from .sights import Sight, Viewer
from .stage import Stage
from .state import Blend, Cull, DepthUse, Layer, Objects, Parts, State, Stencil
from .steps import Step

__all__ = [
    "EVERYTHING",
    "AllocationError",
    "Blend",
    "Capabilities",
    "Cost",
    "Cull",
    "Depth",
    "DepthUse",
    "Format",
    "Frame",
    "GBuffer",
    "Group",
    "HostRenderer",
    "Layer",
    "Made",
    "MadeTexture",
    "Need",
    "Objects",
    "PartShader",
    "Parts",
    "Quality",
    "Renderer",
    "Residency",
    "ShaderError",
    "ShadowMap",
    "Sight",
    "Size",
    "Stage",
    "State",
    "Stencil",
    "Step",
    "Target",
    "Texture",
    "Viewer",
    "Viewport",
    "made_from",
    "redraws",
]
