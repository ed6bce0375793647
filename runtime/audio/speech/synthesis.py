"""Has piper speak, in a child process: loading a voice would hold Python's lock for a second."""

import atexit
import contextlib
import importlib.util
import os
import subprocess
import sys
import time
from dataclasses import replace

import msgspec

from .scripts import NO_EXTRA, Script, SpeechError
from .takes import Take

_RETRY = 60.0  # seconds for which a voice that has failed to load isn't tried again

_children: list[subprocess.Popen[bytes]] = []  # one at most
_failures: dict[tuple[str, str], tuple[float, str]] = {}  # until when, and why


class Order(msgspec.Struct):
    """`model` is the file of a voice on the disk, and `edition` the digest of that."""

    script: Script
    model: str = ""
    edition: str = ""


class Answer(msgspec.Struct):
    """A take, or why there is none."""

    take: Take | None = None
    error: str = ""
    is_voices: bool = False  # so that other lines would meet the same


def has_extra() -> bool:
    """Whether the libraries are installed. It imports none."""
    return all(map(importlib.util.find_spec, ("piper", "onnx", "huggingface_hub")))


def synthesize(order: Order) -> Take:
    """For one thread at a time. Raises `SpeechError`."""
    if not has_extra():
        raise SpeechError(NO_EXTRA)
    until, error = _failures.get(voice := (order.script.voice, order.edition), (0.0, ""))
    if error and time.monotonic() < until:
        raise SpeechError(error)
    plain = replace(order.script, text=order.script.words)
    answer = _asked(Order(plain, order.model, order.edition))
    if answer.is_voices:
        _failures[voice] = time.monotonic() + _RETRY, answer.error
    if answer.take is None:
        raise SpeechError(answer.error)
    return answer.take


def _asked(order: Order) -> Answer:
    question, is_answered = msgspec.json.encode(order) + b"\n", False
    try:
        if not _children:
            command = [sys.executable, "-P", "-m", f"{__package__}.child"]
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            _children.append(child)
        orders, answers = _children[0].stdin, _children[0].stdout
        assert orders and answers
        orders.write(question)
        orders.flush()
        answer, is_answered = msgspec.json.decode(answers.readline(), type=Answer), True
        return answer
    except (OSError, msgspec.DecodeError):
        return Answer(error=f"piper has crashed with the voice {order.script.voice!r}")
    finally:
        if not is_answered:  # or the next line would get this one's answer
            end_child()


@atexit.register
def end_child() -> None:
    """Frees the voices. The next new line starts another."""
    while _children:
        (child := _children.pop()).kill()
        with contextlib.suppress(OSError), child:
            pass  # which closes its pipes, and waits for it
