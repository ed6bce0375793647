"""Joints, each as a generic joint of rapier's whose X axis is the one that it moves on."""

import math
import posixpath
from dataclasses import dataclass

import rapier3d as rapier
from pyglm import glm

from ...maths import Quat, Vec3, facing, from_euler, triple
from ...world import GameObject
from ..frames import frame_of
from .conversions import isometry, quaternion, vector
from .parts import JointPart
from .records import Body, frame_under

_AXES, _MASKS = rapier.JointAxis, rapier.JointAxesMask
_LOCKED = {
    "fixed": _MASKS.LOCKED_FIXED_AXES,
    "hinge": _MASKS.LOCKED_REVOLUTE_AXES,
    "slider": _MASKS.LOCKED_PRISMATIC_AXES,
    "ball": _MASKS.LOCKED_SPHERICAL_AXES,
}
_X_TO_FRONT = from_euler(Vec3(0, -90, 0))
# Motors set accelerations, so these suit any mass. The servo is critically damped.
_MOTOR_GRIP, _SERVO_STIFFNESS, _SERVO_DAMPING = 1000.0, 400.0, 40.0


@dataclass
class JointState:
    """What a joint took from the poses that its bodies had when it was made, and its motor."""

    origin: int  # a checksum of what the scene says of it
    own_point: Vec3  # in its body's space
    own_rotation: Quat
    point: Vec3  # in the other's space
    rotation: Quat
    length: float
    speed: float | None
    target: float | None


def _real(number: float | None) -> float | None:
    return None if number is None else float(number)  # as a restore gives it back


def other_path(thing: GameObject, part: JointPart) -> str:
    """The whole path of what a joint ties its parent to. It is empty for the world."""
    if not part.other.startswith("."):
        return part.other
    assert thing.parent
    path = posixpath.normpath(posixpath.join(thing.parent.path, part.other))
    return "" if path == "." else path


class Link:
    """A `scene.joint`, which is `thing`. With no other body it holds to a point of the world."""

    handle: rapier.ImpulseJointHandle

    def __init__(
        self,
        thing: GameObject,
        part: JointPart,
        body: Body,
        other: GameObject | None,
        other_body: Body | None,
    ) -> None:
        self.thing, self.part, self.body = thing, part, body
        self.other, self.other_body = other, other_body
        own = frame_under(body, thing)
        rotation = own.rotation * facing(Vec3(part.axis)) * _X_TO_FRONT
        pose = body.rigid.position
        near = vector(pose.transform_point(triple(own.position)))
        far = self._far_end(near) if part.kind in ("rope", "spring") else near
        back = other_body.rigid.position.inverse() if other_body else rapier.Isometry3.identity()
        self.state = JointState(
            part.checksum,
            own.position,
            rotation,
            vector(back.transform_point(triple(far))),
            quaternion(back.rotation) * quaternion(pose.rotation) * rotation,
            glm.distance(near, far) if part.length is None else float(part.length),
            _real(part.speed),
            _real(part.target),
        )

    def _far_end(self, near: Vec3) -> Vec3:
        if self.other is None:
            return near if self.part.other_point is None else Vec3(self.part.other_point)
        position, rotation, scale = frame_of(self.other)
        return position + rotation * (scale * Vec3(self.part.other_point or (0, 0, 0)))

    def built(self) -> rapier.GenericJoint:
        """rapier's joint, from the other body to this one."""
        part, state = self.part, self.state
        if part.kind == "rope":
            joint = rapier.RopeJoint(max(state.length, 1e-3)).data
        elif part.kind == "spring":
            spring = rapier.SpringJoint(state.length, part.stiffness, part.damping)
            spring.set_spring_model(rapier.MotorModel.FORCE_BASED)
            joint = spring.data
        else:
            joint = rapier.GenericJoint(_LOCKED[part.kind])
        joint.local_frame1 = isometry(state.point, state.rotation)
        joint.local_frame2 = isometry(state.own_point, state.own_rotation)
        joint.contacts_enabled = part.collide
        is_linear = part.kind == "slider"
        axis, unit = (_AXES.LIN_X, 1.0) if is_linear else (_AXES.ANG_X, math.pi / 180)
        if part.limits:
            for each in (_AXES.ANG_X, _AXES.ANG_Y, _AXES.ANG_Z) if part.kind == "ball" else (axis,):
                joint.set_limits(each, part.limits[0] * unit, part.limits[1] * unit)
        if state.target is not None:
            joint.set_motor_position(axis, state.target * unit, _SERVO_STIFFNESS, _SERVO_DAMPING)
        elif state.speed is not None:
            joint.set_motor_velocity(axis, state.speed * unit, _MOTOR_GRIP)
        if state.target is not None or state.speed is not None:
            joint.set_motor_max_force(axis, part.strength)
        return joint

    def drive(
        self, simulation: rapier.PhysicsWorld, speed: float | None, target: float | None
    ) -> None:
        """Sets its motor. With neither value, it swings or slides freely."""
        if self.part.kind not in ("hinge", "slider"):
            raise ValueError(f"{self.thing.path!r} has no motor: only a hinge or a slider does")
        if (speed, target) != (self.state.speed, self.state.target):
            self.state.speed, self.state.target = _real(speed), _real(target)
            simulation.impulse_joints[self.handle].data = self.built()
            for body in filter(None, (self.body, self.other_body)):
                simulation.wake_up(body.handle)
