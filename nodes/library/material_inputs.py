"""Reading, setting and easing the inputs of the material graph that an object wears."""

from dataclasses import field
from typing import Annotated, Any, Generic, Literal, TypeVar, cast

from ...runtime.maths import copied
from ...runtime.protocols import MaterialGraphs
from .. import Blendable, Color, Context, Vec2, Vec3, action, lerp, node
from ..ports import Seconds
from ..reaching import Path, locate, require, world_with
from .curve import Shape, ease
from .tween import EasedEnds

Value = TypeVar("Value", float, int, bool, Vec2, Vec3, Color)
Input = Annotated[str, "The name of one of the material graph's `[inputs]`."]
Named = Annotated[str, "The name of one of the models' materials. Empty means all."]


def with_materials(context: Context) -> MaterialGraphs | None:
    """The world, unless the graph runs with no scene, where nothing has a material."""
    is_alone = context._agent.own_world or getattr(context.world, "_has_no_scene", False)
    return None if is_alone else world_with(context, MaterialGraphs)


@node("object.material_input")
def material_input(
    context: Context,
    input: Input,
    like: Annotated[Value, "Any value of the input's type. With no scene, it gives this."] = 0.0,
    material: Named = "",
    object: Path = ".",
) -> Value:
    """The value that an object has for an input of its material graph."""
    if (world := with_materials(context)) is None:
        return like
    value: Any = world.material_input(require(context, object), input, material)
    if type(value) is int and type(like) is float:
        value *= 1.0
    if type(value) is not type(like):
        raise TypeError(f"the material input {input!r} is {value}. Give `like` a value of its type")
    return cast(Any, value)


@action("object.set_material_input")
def set_material_input(
    context: Context, input: Input, value: Value = 0.0, material: Named = "", object: Path = "."
) -> None:
    """Sets an input of a material graph, for one object and its descendants."""
    if (thing := locate(context, object)) is not None and (world := with_materials(context)):
        world.set_material_input(thing, input, value, material)


@action("tween.material_input", failures=["lost"])
class TweenMaterialInput(Generic[Blendable]):
    """Eases an input of an object's material graph from what it is now."""

    path: str = ""
    name: str = ""
    of: str = ""
    began: int = 0
    lasts: int = 1
    values: list[Blendable] = field(default_factory=list)  # the start and the end

    def start(
        self,
        context: Context,
        input: Input,
        end: Blendable = 1.0,
        seconds: Seconds = 1.0,
        material: Named = "",
        object: Path = ".",
    ) -> None:
        self.path, self.name, self.of = object, input, material
        self.began, self.lasts = context.tick, max(1, context.ticks(seconds))
        first: Any = end
        if (thing := locate(context, object)) is not None and (world := with_materials(context)):
            first = world.material_input(thing, input, material)
        if type(first) is not (float if type(end) is int else type(end)):
            raise TypeError(f"the material input {input!r} is {first}, and can't ease to {end}")
        self.values = copied([first, end])

    def tick(
        self, context: Context, shape: Shape = "cubic", ends: EasedEnds = "in_out"
    ) -> Literal["done", "lost"] | None:
        if (thing := locate(context, self.path)) is None:
            return "lost"
        progress = min(1.0, (context.tick - self.began) / self.lasts)
        if world := with_materials(context):
            value = lerp(self.values[0], self.values[1], ease(progress, shape, ends))
            world.set_material_input(thing, self.name, value, self.of)
        return "done" if progress == 1 else None
