"""`material`: a surface, and maybe a displacement, as GLSL in a class."""

from ...units import Job
from .. import Kind
from .emitter import write_fragment, write_material
from .flow import MaterialFlow, refusal
from .outputs import SETTINGS, read_results, read_settings


def _compile(job: Job, kind: Kind) -> None:
    settings = read_settings(job)
    flow = MaterialFlow(job, kind)
    results = read_results(flow, settings)
    if settings.fragment:
        write_fragment(job)
    else:
        flow.check_inputs()
        write_material(flow, settings, results)


KIND = Kind(
    "material",
    _compile,
    subgraphs=("function", "material"),
    supplies=(),
    sections=("inputs", "outputs"),
    settings=SETTINGS,
    refuses=refusal,
    runs_glsl=True,
)
