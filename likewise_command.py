"""What the installed `likewise` command runs.

Our package is called `app`, and so is a package or module in many of the projects that it is used from.
"""

import sys
from importlib.machinery import PathFinder
from pathlib import Path

_HOME = Path(__file__).resolve().parent


def main() -> None:
    """Takes every other `app` off the import path, which the server's workers inherit, and runs the command."""
    sys.path[:] = [
        folder for folder in sys.path if Path(folder).resolve() == _HOME or not PathFinder.find_spec("app", [folder])
    ]
    from app.cli.main import main as run

    run()
