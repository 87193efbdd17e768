"""What the installed `likewise` command runs.

Our package is called `app`, and so is a package or module in many of the projects that it is used from.
"""

import sys
from importlib.machinery import PathFinder
from pathlib import Path

_HOME = Path(__file__).resolve().parent


def _holds_another_app(folder: str) -> bool:
    # A bare folder of that name has no origin, and hides nothing.
    found = PathFinder.find_spec("app", [folder])
    return bool(found and found.origin) and Path(folder).resolve() != _HOME


def main() -> None:
    """Takes every other `app` off the import path, which the server's workers inherit, and runs the command."""
    sys.path[:] = [folder for folder in sys.path if not _holds_another_app(folder)]
    from app.cli.main import main as run

    run()
