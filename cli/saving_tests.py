"""`replay --save-as-test`."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from ..compiler.replaying import folder_for
from ..compiler.testing.from_traces import NoTestError, check_name, save_as_test
from ..graphs.diagnostics import shown_path
from ..runtime.replay import Trace
from .faults import WrongCall, running


def save_test(
    trace: Trace,
    project: Path | None,
    test_file: Path,
    graphs: Sequence[str],
    stretch: tuple[int | None, int | None],
    overwrite: bool,
) -> int:
    """Writes it, and says what its author should know."""
    try:
        check_name(test_file)
    except NoTestError as error:
        raise WrongCall(str(error)) from None
    if test_file.exists() and not overwrite:
        raise WrongCall(f"{test_file} is there already. Choose another name, or add --overwrite")
    if project and project.is_file() and project.suffix.lower() != ".toml":
        raise WrongCall("a test needs the project's folder, and not a pack")
    folder, console = folder_for(trace, project), Console(stderr=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    with bar, running(folder / "wirework.toml"):
        task = bar.add_task("Loading", total=1)
        saved = save_as_test(
            trace,
            folder,
            test_file,
            graphs=graphs,
            first=stretch[0],
            last=stretch[1],
            overwrite=overwrite,
            progress=lambda label, share: bar.update(task, description=label, completed=share),
        )
    print(*saved.lines(shown_path), sep="\n")
    return 0
