"""Which of a stage's objects get texels."""

from collections.abc import Sequence

from ..stage import Prop, Stage
from ..work import BakeError

_LISTED = 12


def chosen(stage: Stage, objects: Sequence[str], leave_out: Sequence[str]) -> list[int]:
    """The numbers of props. A terrain, which has no model file, is never among them."""
    for name in (*objects, *leave_out):
        if not any(_is_named(prop, name) for prop in stage.props):
            paths = [repr(prop.path) for prop in stage.props if prop.path]
            known = ", ".join(paths[:_LISTED]) + ", …" * (len(paths) > _LISTED) or "none by name"
            raise BakeError(f"no still object has the path {name!r}. The stage has {known}")
    return [
        number
        for number, prop in enumerate(stage.props)
        if (prop.source or not prop.path)
        and (not objects or any(_is_named(prop, name) for name in objects))
        and not any(_is_named(prop, name) for name in leave_out)
    ]


def _is_named(prop: Prop, name: str) -> bool:
    return f"{prop.path}/".startswith(f"{name}/")
