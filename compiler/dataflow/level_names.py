"""Notes the levels that a graph names, so that they are compiled with its project."""

from ...nodes.library.spawn import SCENE_SUFFIX
from ...runtime.file_names import cleaned
from ..expressions.form import Const, Expr, Read
from ..report import Problem
from ..units import Job


def named_level(job: Job, value: Expr) -> Expr:
    """The value of a port that takes a level, with a typed path made relative to the project."""
    if isinstance(value, Const) and isinstance(value.value, str) and value.value:
        return Const(value.type, _note(job, value.value))
    if isinstance(value, Read) and value.scope == "input":
        default = job.unit.interface.inputs[value.name].default
        if isinstance(default, str) and default and (name := _note(job, default)) != default:
            raise Problem(f"write the default of {value.name!r} from the project: {name!r}.")
    return value


def _note(job: Job, written: str) -> str:
    if not cleaned(written).lower().endswith(SCENE_SUFFIX):
        raise Problem(f"{written[:80]!r} is no scene. A level's path ends in `{SCENE_SUFFIX}`.")
    job.unit.levels.add(job.files.find(written, job.graph.path))
    return job.files.asset(written, job.graph.path)
