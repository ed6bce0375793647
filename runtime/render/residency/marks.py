"""A frame must know that it has a budget before its first node runs, so the compiler says so."""

import functools
from typing import TypeVar

Definition = TypeVar("Definition")


def streaming(definition: Definition) -> Definition:
    """Put under `@node`. A pipeline that runs such a node is compiled with `STREAMS = True`."""
    setattr(definition, "STREAMS", True)  # noqa: B010 (a function has no such attribute to pyright)
    return definition


def streams(pipeline: object) -> bool:
    """Whether a pipeline, its class or a node's definition has the mark."""
    while isinstance(pipeline, functools.partial):
        pipeline = pipeline.func
    return getattr(pipeline, "STREAMS", False) is True
