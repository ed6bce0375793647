"""Writes a trace as a test, and replaces no file unasked."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ....graphs.files import write_atomically
from ....runtime.replay import Trace
from ...emit.names import identifier
from ...places import root_of
from .making import Maker, Progress, Saved
from .script import NoTestError

MAX_SECONDS = 600


def check_name(test_file: Path) -> None:
    """Raises `NoTestError` if pytest would pass over such a file, or couldn't import it."""
    if test_file.suffix != ".py" or not test_file.stem.startswith("test_") or "." in test_file.stem:
        word = identifier(test_file.name.partition(".")[0].removeprefix("test_"))
        raise NoTestError(f"pytest wouldn't find {test_file.name!r}. Call it test_{word}.py")


def save_as_test(
    trace: Trace,
    folder: Path,
    test_file: Path,
    *,
    graphs: Sequence[str] = (),
    first: int | None = None,
    last: int | None = None,
    overwrite: bool = False,
    progress: Progress = lambda *_: None,
) -> Saved:
    """Writes nothing until the test has passed. Raises `NoTestError` or `GraphError`.

    Args:
        trace: The run.
        folder: The project's, or the lone graph's.
        test_file: What to write. Any data goes beside it, in files whose names start like its own.
        graphs: Graphs, objects or agents of crowds, to expect things of. By default, a lively few.
        first: The first of the trace's ticks to expect things in.
        last: The last.
        overwrite: Whether files may be replaced.
        progress: Is called very often.
    """
    check_name(test_file := test_file.absolute())
    _check_free([test_file], overwrite)
    first, last = trace.first if first is None else first, trace.last if last is None else last
    if last - first > MAX_SECONDS * trace.header.tick_rate:
        raise NoTestError(f"a test may be {MAX_SECONDS // 60} minutes long. Choose a stretch")
    with _folder_for(test_file, folder), tempfile.TemporaryDirectory(prefix="wirework-") as scratch:
        maker = Maker(trace, folder, test_file, Path(scratch), progress)
        text = maker.make(graphs, first, last)
        contents = {
            test_file.with_name(each.name): each.read_bytes() for each in maker.data_files()
        }
    contents[test_file] = text.encode()  # last, so that a test never lacks its data
    _check_free(list(contents), overwrite)
    test_file.parent.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        write_atomically(path, content)
    maker.saved.files = [test_file, *list(contents)[:-1]]
    maker.saved.notes = list(dict.fromkeys(maker.saved.notes))
    return maker.saved


@contextlib.contextmanager
def _folder_for(test_file: Path, folder: Path) -> Iterator[None]:
    """A lone graph's path leads out of the test's folder, which must therefore be there."""
    missing = [each for each in test_file.parents if not each.exists()]
    if root_of(test_file.resolve()) != folder.resolve():
        test_file.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            for each in missing:
                each.rmdir()


def _check_free(files: Sequence[Path], overwrite: bool) -> None:
    for file in (each for each in files if each.is_dir() or (each.exists() and not overwrite)):
        raise NoTestError(f"{file} is there already. Choose another name, or have it overwritten")
