"""Which of a stage's objects get texels."""

from collections.abc import Sequence

from ..stage import Stage
from ..work import BakeError

_LISTED = 12


def chosen(stage: Stage, objects: Sequence[str], leave_out: Sequence[str]) -> list[int]:
    """The numbers of props. A terrain, which has no model file, is never among them."""
    for name in (*objects, *leave_out):
        if not _named(stage, [name]):
            paths = [repr(prop.path) for prop in stage.props if prop.path]
            known = ", ".join(paths[:_LISTED]) + ", …" * (len(paths) > _LISTED) or "none by name"
            raise BakeError(f"no still object has the path or tag {name!r}. The stage has {known}")
    wanted = _named(stage, objects) if objects else set(range(len(stage.props)))
    wanted -= _named(stage, leave_out)
    return [
        number
        for number, prop in enumerate(stage.props)
        if number in wanted and (prop.source or not prop.path)
    ]


def _named(stage: Stage, names: Sequence[str]) -> set[int]:
    tops = tuple(f"{path}/" for name in names for path in (name, *stage.tags.get(name, ())))
    return {number for number, prop in enumerate(stage.props) if f"{prop.path}/".startswith(tops)}
