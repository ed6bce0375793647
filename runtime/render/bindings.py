"""Remembers what the device has bound, so that nothing is bound twice in a row."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from .memory import Image
from .state import State

if TYPE_CHECKING:
    from .device import Device

Attachments = tuple[tuple[Image, ...], Image | None]
Rectangle = tuple[int, int, int, int]


class Bindings:
    """Passes only changes on to a device, and counts them."""

    def __init__(self, device: "Device") -> None:
        self._device, self._ledger = device, device.ledger
        self.forget()

    def forget(self) -> None:
        """Assumes nothing: for a new frame, or after calls that went round this class."""
        self.attachments: Attachments | None = None
        self._viewport: Rectangle | None = None
        self._state: State | None = None
        self._shader: Hashable = None
        self._is_mirrored: bool | None = None
        self._units: dict[object, int] = {}  # by texture, the one used longest ago first

    def forget_state(self) -> None:
        """Assumes nothing of the state, but still knows what is bound."""
        self._state = None

    def restore(self) -> None:
        """Binds again, uncounted, all that it knows of: after drawing that went round it."""
        if self.attachments:
            self._device.bind_target(self.attachments)
        if self._viewport:
            self._device.set_viewport(self._viewport)
        if self._state:
            self._device.set_state(self._state, None)
        if self._is_mirrored is not None:
            self._device.set_winding(self._is_mirrored)
        for texture, unit in self._units.items():
            self._device.bind_texture(texture, unit)

    def target(self, attachments: Attachments, viewport: Rectangle) -> None:
        """Directs drawing to a part of some images."""
        if attachments != self.attachments:
            self._ledger.current.target_binds += 1
            self._device.bind_target(attachments)
            self.attachments, self._viewport = attachments, None
        if viewport != self._viewport:
            self._viewport = viewport
            self._device.set_viewport(viewport)

    def state(self, state: State) -> None:
        """Sets blending, depth and culling. The culling must not be `material`."""
        if state != self._state:
            self._ledger.current.state_changes += 1
            self._device.set_state(state, self._state)
            self._state = state

    def winding(self, is_mirrored: bool) -> None:
        """Says which side of a triangle is its front."""
        if is_mirrored != self._is_mirrored:
            self._is_mirrored = is_mirrored
            self._device.set_winding(is_mirrored)

    def clear(self, color: tuple[float, ...]) -> None:
        """Fills the whole target, and makes its depth the farthest and its stencil 0."""
        assert self.attachments
        colors, depth = self.attachments
        state = self._state or State(cull="none")
        if depth and state.depth not in ("write", "replace"):  # the masks hold for a clear too
            state = state._replace(depth="write")
        if state.stencil:
            state = state._replace(stencil=None)
        self.state(state._replace(color=True) if colors else state)
        self._device.clear(color)
        if depth and depth.form.format == "stencil":
            self._device.clear_stencil()

    def shader(self, shader: Hashable) -> None:
        """Notes the program of the next draw. moderngl binds it as part of the draw."""
        if shader != self._shader:
            self._ledger.current.shader_binds += 1
            self._shader = shader

    def unit_of(self, texture: object) -> int:
        """The unit that a texture is on. It stays there until a texture needs the room."""
        unit = self._units.pop(texture, None)
        if unit is None:
            units, taken = self._device.units, len(self._units)
            unit = units[taken] if taken < len(units) else self._units.pop(next(iter(self._units)))
            self._ledger.current.texture_binds += 1
            self._device.bind_texture(texture, unit)
        self._units[texture] = unit
        return unit
