"""Where things are: a file's project, its build folder, and the stock graphs."""

from pathlib import Path

PROJECT_FILE = "wirework.toml"
SETTINGS_MODULE = "_settings"
STOCK_PREFIX = "wirework:"
# The folder that holds `compiler`, `nodes` and the rest.
WIREWORK = Path(__file__).resolve().parents[1]
STOCK = WIREWORK / "nodes" / "stock"


def path_of(written: str, base: Path) -> Path:
    """The stock graph that some text names, or else its path from a folder."""
    is_stock = written.startswith(STOCK_PREFIX)
    return STOCK / written.removeprefix(STOCK_PREFIX) if is_stock else base / written


def root_of(path: Path) -> Path:
    """The project that a file or folder is in, or else just its folder."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    return next((up for up in (folder, *folder.parents) if (up / PROJECT_FILE).is_file()), folder)


def node_files(root: Path) -> list[Path]:
    """The Python files in a project's `nodes/`."""
    if not (root / PROJECT_FILE).is_file():
        return []
    files = (root / "nodes").rglob("*.py")
    return sorted(f for f in files if not any(p.startswith(".") for p in f.relative_to(root).parts))
