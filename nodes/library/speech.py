"""Speaking lines of text. Outside a game they are silent, and take about as long."""

import functools
import itertools
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from ...runtime import jobs
from ...runtime.audio.lengths import Facts
from ...runtime.audio.playbacks import Sound, Space, end_of
from ...runtime.audio.speech.scripts import DEFAULT_VOICE, MAX_SPEED, MIN_SPEED, Script
from ...runtime.audio.speech.system import CLOSING, Speech, Utterance
from ...runtime.audio.speech.timings import Timing, silent, tell_once, timing_of
from ...runtime.events import EVERYONE
from .. import Context, Range, Refers, action
from . import _sound_ports as ports
from ._sound_ports import object_at, sounds_of
from .sound import Name

if TYPE_CHECKING:
    from ...runtime.audio.system import Sounds

_LABEL = 40  # characters of a line that are in the name of its sound

Voice = Annotated[
    str, Refers("voice"), "One of piper's by its name, or a folder or .onnx file in the project."
]
Speed = Annotated[float, Range(MIN_SPEED, MAX_SPEED), "It leaves the pitch as it is."]
Speaker = Annotated[str, "A name or a number, for a voice that has several."]
NO_TEXTS: list[str] = []


class _Speaking:
    """Waits for the job that has some lines spoken. A restore starts it again from `scripts`."""

    scripts: list[Script]
    job: int

    def _order(self, context: Context, sounds: "Sounds") -> None:
        self.job = sounds.world._jobs.start(_owner(context, sounds), self._work(sounds))
        context.sleep(event=jobs.end_of(self.job))

    def _collect(self, context: Context, sounds: "Sounds") -> Timing | None:
        from ...runtime.plain_data import from_plain

        world: Any = sounds.world  # and not the context's, which in a crowd has no tape
        question = f"the result of job {self.job}"

        def ask(answer: Callable[[], Any]) -> Any:
            return world._tape.ask(question, answer) if world._tape else answer()

        result = world._jobs.collect(self.job, _owner(context, sounds), self._work(sounds), ask)
        if result is None:
            context.sleep(event=jobs.end_of(self.job))
            return None
        self.job, timing = 0, from_plain(result, Timing, "a spoken line")
        if timing.error:
            tell_once(f"{timing.error}. The game goes on, and such lines are silent")
        return timing

    def _work(self, sounds: "Sounds") -> jobs.Work:
        return functools.partial(_speak, list(self.scripts), sounds.world._folder)


def _speak(scripts: list[Script], folder: Path, cancelled: threading.Event) -> Any:
    """The timing of the first that fails, or else of the last."""
    from ...runtime.plain_data import to_plain

    timing = Timing()
    for script in scripts:
        if (timing := timing_of(script, folder, cancelled)).error:
            break
    return to_plain(timing, "a spoken line")


def _owner(context: Context, sounds: "Sounds") -> str:
    return context.world.path(context.object) if context.world is sounds.world else EVERYONE


@action("speech.say", outputs=["subtitle", "error"], failures=["interrupted", "refused"])
class Say(_Speaking):
    """Speaks a line, and moves its object's mouth. It stops when it is cancelled.

    It is `interrupted` if its object begins another line, or if its sound is stopped. A text of
    over 500 characters is `refused`. If the voice can't be had, the line is shown but not heard.
    """

    subtitle: Annotated[str, "Its text while it is being spoken, and otherwise empty."] = ""
    error: Annotated[str, "Why it has no sound, or was refused."] = ""
    scripts: list[Script] = []  # noqa: RUF012
    job: int = 0
    ticket: str = ""
    sound: Sound | None = None
    owner: str = ""
    volume: float = 1.0

    def start(
        self,
        context: Context,
        text: Annotated[str, "Plain words. Nothing in them is taken for markup."] = "",
        voice: Voice = DEFAULT_VOICE,
        speed: Speed = 1.0,
        speaker: Speaker = "",
        volume: ports.Volume = 1.0,
        bus: ports.Bus = "voice",
        object: Annotated[str, Refers("object"), "That speaks. Empty says nothing."] = ".",
        flat: Annotated[ports.Flat, "On the buses `music` and `interface` it always does."] = False,
        near: ports.Near = 3.0,
        range: ports.Reach = 50.0,
        falloff: ports.Fall = "inverse",
        name: Name = "",
        in_pause: ports.InPause = "auto",
    ) -> None:
        script = Script(text, voice, float(speed), speaker)
        self.error, self.subtitle, self.ticket, self.job, self.scripts = script.fault, "", "", 0, []
        if self.error:
            tell_once(self.error)
        elif (sounds := sounds_of(context)) is None:
            self.subtitle = text
            context.sleep(until=context.tick + context.ticks(silent(script).length))
        elif script.words and (thing := object_at(context, sounds, object)):
            is_flat = flat or bus in ports.FREE_BUSES
            space: Space | None = None if is_flat else ports.space_of(near, range, falloff)
            holds = ports.holds(in_pause, bus, sounds.world._clock._is_stopped)
            self.sound = Sound("", bus, space=space, holds=holds, name=name)
            self.scripts, self.owner, self.volume = [script], thing.path, float(volume)
            self._order(context, sounds)

    def tick(self, context: Context) -> Literal["done", "interrupted", "refused"] | None:
        sounds = sounds_of(context)
        if sounds and self.job:
            if (timing := self._collect(context, sounds)) is None:
                return None
            if sounds.world.find(self.owner) is None:
                return "interrupted"
            self._begin(context, sounds, timing)
        if sounds and self.ticket in sounds.tickets:
            context.sleep(event=end_of(self.ticket))
            return None
        self.subtitle = ""
        if self.error and not self.scripts:
            return "refused"
        return "interrupted" if context.event and context.event.payload.get("stopped") else "done"

    def cancel(self, context: Context) -> None:
        self.subtitle = ""
        if sounds := sounds_of(context):
            sounds.world._jobs.cancel(self.job)
            sounds.stop(sounds.tickets.get(self.ticket, 0), CLOSING)

    def _begin(self, context: Context, sounds: "Sounds", timing: Timing) -> None:
        assert self.sound
        speech: Speech = sounds.world._systems["speech"]
        for playback, _ in speech.under_way():
            if playback.owner == self.owner:
                sounds.stop(playback.serial, CLOSING)
        script, stem = self.scripts[0], f"{context._agent.name}/{context._node} {context.tick}"
        tickets = (f"{stem}.{number}" for number in itertools.count())
        self.ticket = next(each for each in tickets if each not in sounds.tickets)
        self.subtitle, self.error = script.text, timing.error
        sounds.play(
            replace(self.sound, file=f"speech:{script.words[:_LABEL]}#{timing.key}"),
            facts=Facts(timing.length),
            owner=self.owner,
            hearer=context.world.path(context.object),
            volume=self.volume,
            player=context._agent.name,
            ticket=self.ticket,
        )
        speech.utterances[self.ticket] = Utterance(script.text, timing.cues)


@action("speech.prepare", outputs=["error"])
class Prepare(_Speaking):
    """Has lines made ready, so that they begin at once when they are said. A pack holds them."""

    error: Annotated[str, "Why one of them will have no sound."] = ""
    scripts: list[Script] = []  # noqa: RUF012
    job: int = 0

    def start(
        self,
        context: Context,
        texts: list[str] = NO_TEXTS,
        voice: Voice = DEFAULT_VOICE,
        speed: Speed = 1.0,
        speaker: Speaker = "",
    ) -> None:
        scripts = (Script(each, voice, float(speed), speaker) for each in texts)
        self.scripts, self.error = [each for each in scripts if not each.fault], ""
        if sounds := sounds_of(context):
            self._order(context, sounds)

    def tick(self, context: Context) -> Literal["done"] | None:
        if sounds := sounds_of(context):
            if (timing := self._collect(context, sounds)) is None:
                return None
            self.error = timing.error
        return "done"

    def cancel(self, context: Context) -> None:
        if sounds := sounds_of(context):
            sounds.world._jobs.cancel(self.job)
