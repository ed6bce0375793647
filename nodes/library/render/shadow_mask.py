"""Which lights are blocked at each pixel of the camera's picture, for lighting to read."""

from weakref import WeakValueDictionary

from pyglm import glm

from ....runtime import WireworkError
from ....runtime.render import Frame, Objects, Stage, State, Stencil
from ... import Color
from ...lighting import LightingHook
from .shader_files import shader_files

MAX_LIGHTS = 18  # a float holds 24 bits, which is six lights to a channel
_HOOK = shader_files("shadow_mask").replace("MAX_LIGHTS", str(MAX_LIGHTS))
# A lit face is also the cap of its own shadow. Brought a little nearer, it is outside that.
_RECEIVE = """
void main() {
    gl_FragDepth = gl_FragCoord.z - 0.125 * fwidth(gl_FragCoord.z) - 4e-7;
    surface();
    pixel = vec4(0.0, 0.0, 0.0, gl_FragCoord.z);
}
"""
_MARK = "uniform vec3 mark; void main() { pixel = vec4(mark, 0.0); }"


class ShadowMask(LightingHook):
    """The depth of opaque parts, a stencil to count in, and marks for the lights.

    Marks are added, as there is no blending by `or`. Four bits let 15 passes mark one light.
    """

    def __init__(self, frame: Frame) -> None:
        self.target = frame.target(colors=["color32"], stencil=True, clear=Color(0, 0, 0, 1))
        frame.draw_models(self.target, _RECEIVE)
        self._marks: dict[int, tuple[int, ...]] = {}
        to_clip = frame.stage.view_projection
        mask = frame.color(self.target)
        super().__init__(
            _HOOK, {"mask": mask, "to_clip": to_clip, "to_world": glm.inverse(to_clip)}
        )

    @classmethod
    def of(cls, frame: Frame) -> "ShadowMask":
        """The one that all passes share for this camera, for as long as any shadow map holds it."""
        masks = frame.keep(cls, WeakValueDictionary[Stage, ShadowMask])
        mask = masks[frame.stage] = masks.get(frame.stage) or cls(frame)
        return mask

    def stamp(self, frame: Frame, objects: Objects, stencil: Stencil) -> None:
        """Changes the stencil where some objects show."""
        state = State(depth="test", color=False, stencil=stencil)
        frame.draw_models(self.target, _RECEIVE, objects=objects, state=state)

    def mark(self, frame: Frame, light: int, bits: int) -> None:
        """Marks a light as blocked where some bits of the stencil aren't 0, and zeroes those."""
        if light not in self._marks:
            if len(self._marks) == MAX_LIGHTS:
                raise WireworkError(
                    f"node {frame.name!r}: at most {MAX_LIGHTS} lights can have shadow volumes"
                )
            field, channel = divmod(len(self._marks), 3)
            self._marks[light] = tuple(16**field * (each == channel) for each in range(3))
            lights = [(*(15 * each for each in mark), i) for i, mark in self._marks.items()]
            self.uniforms = {**self.uniforms, "lights": lights, "count": len(lights)}
        state = State("add", stencil=Stencil("not_equal", passed="zero", read=bits, write=bits))
        frame.fill(self.target, _MARK, {"mark": self._marks[light]}, state=state)
