"""Settles where a test starts and ends and what it expects, by playing its run many times."""

import functools
import math
import os
import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ....runtime.node_packs import split_source
from ....runtime.replay import Trace
from ....runtime.replay.player import Player, fit_in
from ....runtime.testing.games import GameUnderTest
from ....runtime.testing.history import shown
from ....runtime.testing.names import unknown
from ...emit.names import identifier
from ...places import root_of
from ...projects import Project
from ...replaying import level_of
from ..builds import EXTRA
from ..harness import Harness
from . import recorded, trials
from .choosing import DRIFT, MARGIN, Check, Chooser, at, liveliest, parting
from .inputs import input_cues, with_sample_files
from .recorded import Recorded
from .script import Cue, NoTestError, Script
from .surveying import Survey, survey
from .trials import Course, Shaker, Trial
from .writing import text_of

SHAKEN_TRIALS = 6
MOST_GRAPHS = 3  # that are followed unasked
_CANDIDATES = 9  # for those places
_LEAD_IN = 10  # seconds. A stretch that begins later starts from a stored state
_RUNS = SHAKEN_TRIALS + 3  # with the survey, the plain trial and the test itself

Progress = Callable[[str, float], None]  # what is being done, and the share of all that is done


@dataclass
class Saved:
    """What was written, and what its author should know."""

    files: list[Path] = field(default_factory=list)  # the test is the first
    graphs: list[str] = field(default_factory=list)
    expectations: int = 0
    notes: list[str] = field(default_factory=list)

    def lines(self, spelled: Callable[[Path], object]) -> list[str]:
        """For a terminal or a log."""
        test, *data = (str(spelled(each)) for each in self.files)
        count = f"{self.expectations} expectation{'s' * (self.expectations != 1)}"
        return [
            *self.notes,
            f"Wrote {' and '.join([test, *data])}, with {count} of {', '.join(self.graphs)}.",
            "The new test passes.",
        ]


class Maker:
    """Makes one test, with its data in a scratch folder."""

    def __init__(
        self, trace: Trace, folder: Path, test_file: Path, scratch: Path, progress: Progress
    ) -> None:
        self.saved = Saved()
        self._trace, self._scratch, self._progress = trace, scratch, progress
        self._script = _script_for(trace, folder, test_file)
        self._rate = trace.header.tick_rate

    def data_files(self) -> list[Path]:
        """Those that the test names."""
        script = self._script
        named = (script.stored, *(arg for cue in script.cues for arg in cue.args))
        return [each for each in named if isinstance(each, Path)]

    def make(self, wanted: Sequence[str], first: int, last: int) -> str:
        """The text of a test that has passed. The ticks are the trace's."""
        script, notes = self._script, self.saved.notes
        record, found, game = self._survey(first, last)
        first = max(first + record.shift, script.start)
        chosen = _subjects(wanted, found, game)
        subjects = chosen or self._liveliest(found, first, _CANDIDATES)
        cues = [] if script.is_alone else input_cues(found.signals, game.settings, found.raw)
        cues = sorted([*found.cues, *cues], key=lambda each: each.tick)
        script.cues = [each for each in cues if each.tick <= script.end]
        whole, script.cues = script.cues, self._filed(script.cues)
        notes += found.notes
        leading = chosen or self._liveliest(found, first, MOST_GRAPHS)
        runs = self._try_all(subjects := sorted({*subjects, *leading}), leading, record)
        limit = min(each.last for each in runs)
        if not chosen:  # those that were lively only after a cut give way to others
            steady = {each for each in subjects if self._parting(runs, each) is None}
            found.sources = {name: each for name, each in found.sources.items() if name in steady}
            chosen = self._liveliest(found, first, MOST_GRAPHS)
        runs[0].courses = {name: e for name, e in runs[0].courses.items() if name in chosen}
        checks, born = self._choose(runs, first, limit)
        script.end = max(each.tick for each in checks)
        script.cues = self._filed([each for each in whole if each.tick <= script.end])
        text = text_of(script, checks, born, self._rate)
        self._prove(text)
        self.saved.graphs = list(dict.fromkeys(sorted(each.graph for each in checks)))
        self.saved.expectations = len(checks)
        return text

    def _liveliest(self, found: Survey, first: int, count: int) -> list[str]:
        lively = [each for each in found.history if first <= each.tick <= self._script.end]
        return liveliest(lively, found.sources, count)

    def _filed(self, cues: list[Cue]) -> list[Cue]:
        script = self._script
        return with_sample_files(cues, script.start, self._scratch, script.test_file.stem)

    def _reporter(self, label: str, run: int) -> Callable[[float], None]:
        return lambda share: self._progress(label, (run + share) / _RUNS)

    def _survey(self, first: int, last: int) -> tuple[Recorded, Survey, GameUnderTest]:
        """From the earliest point after which every change can be written as a line."""
        trace, script, why = self._trace, self._script, ""
        stills = dict(recorded.stills_of(trace))
        base = 0
        if trace.header.opening is None:
            why = "the recording doesn't begin with a new game"
        if first - trace.first > _LEAD_IN * self._rate:
            base = max(index for index, tick in stills.items() if tick <= first)
            why = "the stretch begins long after the game did" if base else why
        while True:
            record = recorded.read(trace, base, last)
            if (change := record.jump) is None:
                script.stored, script.start = None, stills[base] + record.shift
                script.end = last + record.shift
                if why:
                    self._store(record)
                with Harness(script.test_file) as wirework:
                    game = script.load(wirework)
                    found = survey(game, script, record, self._reporter("Playing the run", 0))
                if (change := found.unwritable) is None:
                    self._tell_start(stills[base], why)
                    return record, found, game
            what = "coming or going" if change.name == "exists" else f"new {change.name}"
            base, why = change.still, f"no line of a test can give {change.subject} its {what}"

    def _tell_start(self, tick: int, why: str) -> None:
        if why:
            self.saved.notes.append(f"It starts from the state of tick {tick}: {why}.")

    def _store(self, record: Recorded) -> None:
        """As a save, since that still loads after edits, and on any platform."""
        script = self._script
        file = self._scratch / f"{script.test_file.stem}.{'json' if script.is_alone else 'save'}"
        with Harness(script.test_file) as wirework:
            game = script.load(wirework)
            with Player().playing(game):
                self.saved.notes += fit_in(game, record.snapshot)
            if script.is_alone:
                game.snapshot(file)
            else:
                game.save(file)
                given = record.signals.get(script.start, [])
                record.signals[script.start] = recorded.held_in(record.snapshot) + given
        script.stored = file

    def _try(self, number: int, subjects: Sequence[str]) -> Trial:
        script, shaker = self._script, Shaker(number) if number else None
        label = f"Shaking it ({number} of {SHAKEN_TRIALS})" if number else "Playing it as a test"
        last = script.end + math.ceil((2 * DRIFT + MARGIN) * self._rate)  # windows may end there
        with Harness(script.test_file) as wirework:
            game = script.load(wirework)
            return trials.run(
                game, script, subjects, last, shaker, self._reporter(label, number + 1)
            )

    def _compare(self, record: Recorded, plain: Trial, graphs: Sequence[str]) -> None:
        for graph, course in sorted(e for e in plain.courses.items() if e[0] in graphs):
            end = min(self._script.end, plain.last)
            now = [each for each in course.stays if each[0] <= self._script.end]
            seen, drift = record.stays.get(graph, now), self._ticks(DRIFT)
            if (tick := parting(seen, now, end - self._ticks(MARGIN), drift)) is not None:
                was, became = (", ".join(at(e, tick) or ["no state"]) for e in (seen, now))
                self.saved.notes.append(
                    f"At tick {tick} {graph} was in {was} as you played, and is in {became} in "
                    "the test, which expects what the graphs do now."
                )
            elif end == self._script.end:
                self._compare_values(graph, course, record)

    def _compare_values(self, graph: str, course: Course, record: Recorded) -> None:
        for name, changes in course.values.items():
            now = at(changes, self._script.end)
            was = record.values.get((graph, name), now)
            is_number = isinstance(was, float) and isinstance(now, float)
            if not (math.isclose(was, now, rel_tol=0.1, abs_tol=0.1) if is_number else was == now):
                self.saved.notes.append(
                    f"{graph} ended with {name} = {shown(was)} as you played, "
                    f"and with {shown(now)} in the test."
                )

    def _try_all(
        self, subjects: Sequence[str], leading: Sequence[str], record: Recorded
    ) -> list[Trial]:
        """Moves the script's end to before any error, and before a leading graph's ways part."""
        script, runs, cut = self._script, list[Trial](), ""
        for number in range(SHAKEN_TRIALS + 1):
            runs.append(trial := self._try(number, subjects))
            if not number:
                self._compare(record, trial, leading)
            if trial.last < script.end:
                script.end = trial.last
                what = f"{type(trial.error).__name__}: {trial.error}".partition("\n")[0]
                cut = f", after which comes {what if trial.error else 'the end of the game'}"
            for graph in leading:
                if (tick := self._parting([runs[0], trial], graph)) is not None:
                    script.end = tick - self._ticks(MARGIN)
                    cut = (
                        f": after that, half a millimetre or a late job changes what {graph} "
                        "does, so another platform might."
                    )
        if cut:
            self.saved.notes.append(f"It is cut short at tick {max(script.end, script.start)}{cut}")
        return runs

    def _parting(self, runs: Sequence[Trial], graph: str) -> int | None:
        plain, *shaken = (e.courses[graph].stays if graph in e.courses else [] for e in runs)
        ticks = (parting(plain, each, self._script.end, self._ticks(DRIFT)) for each in shaken)
        return min((each for each in ticks if each is not None), default=None)

    def _choose(
        self, runs: Sequence[Trial], first: int, limit: int
    ) -> tuple[list[Check], dict[str, int]]:
        script, checks, born = self._script, list[Check](), dict[str, int]()
        for graph in (name for name in runs[0].courses if all(name in e.courses for e in runs)):
            courses = [each.courses[graph] for each in runs]
            born[graph] = max(each.born for each in courses)
            if born[graph] <= min(each.last for each in courses):
                chooser = Chooser(graph, courses, (first, script.end), limit, self._rate)
                checks += [e for e in chooser.checks(script.cues) if e.tick >= born[graph]]
        if not any(each.is_news for each in checks):
            reason = "nothing that a test could expect happens in this run"
            advice = "Play until a state changes, or choose other graphs or ticks."
            raise NoTestError("\n".join([f"{reason}. {advice}", *self.saved.notes]))
        return checks, born

    def _prove(self, text: str) -> None:
        test_file = self._script.test_file
        self._progress("Running the new test", (_RUNS - 1) / _RUNS)
        (draft := self._scratch / test_file.name).write_bytes(text.encode())
        try:
            with Harness(test_file) as wirework:
                runpy.run_path(str(draft))[identifier(test_file.stem)](wirework)
        except Exception as error:
            raise NoTestError(
                "the test failed when it was run, so it wasn't written. A node may take time or "
                f"chance from outside the game.\n{error}"
            ) from error

    def _ticks(self, seconds: float) -> int:
        return math.ceil(seconds * self._rate)


def _script_for(trace: Trace, folder: Path, test_file: Path) -> Script:
    header, recipe = trace.header, trace.header.extras.get(EXTRA, {})
    if recipe.get("stubs"):
        raise NoTestError("the trace is of a test that has stubs, which only that test can answer")
    written = functools.partial(_written, folder.resolve(), root_of(test_file.resolve()))
    kwargs: dict[str, Any] = {"seed": header.seed}
    if alone := header.alone:
        kwargs |= {key: alone[key] for key in ("inputs", "objects") if alone[key]}
        return Script(test_file, True, (written(alone["graph"]),), kwargs)
    project = Project.find(folder)
    level = level_of(trace, folder)
    scene = recipe.get("scene") or ("" if project and project.scene == level else level)
    return Script(test_file, False, tuple({written(scene)} - {"."}), kwargs)


def _written(folder: Path, base: Path, source: str) -> str:
    if split_source(source)[0]:
        return source
    return Path(os.path.relpath(folder / source, base)).as_posix()


def _subjects(wanted: Sequence[str], found: Survey, game: GameUnderTest) -> list[str]:
    subjects: list[str] = []
    for name in wanted:
        own = [each for each in sorted(found.sources) if name in (each, each.rpartition("/")[0])]
        own += [name] if trials.agent_of(game, name) else []
        if not own:
            known = [*found.sources, *(f"{each}#0" for each in game.crowds)]
            raise NoTestError(str(unknown("the run", "graph or agent", name, known)))
        subjects += own
    return list(dict.fromkeys(subjects))
