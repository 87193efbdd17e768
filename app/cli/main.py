"""The `likewise` command."""

import atexit
import gc
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from app.cli import commands
from app.cli.terminal import complain
from app.domain.errors import LikewiseError

# A module whose name would be a keyword ends in an underscore.
_MODULES = {module.name.rstrip("_"): module.name for module in iter_modules(commands.__path__)}


def build_cli(wanted: str | None = None) -> typer.Typer:
    """The command line with only the wanted command, which then starts quickly; with all, if there is no such one."""
    cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    cli.callback(help="A registry of benchmark results that ranks like only against like.")(lambda: None)
    for name in [wanted] if wanted in _MODULES else _MODULES:
        command = import_module(f"{commands.__name__}.{_MODULES[name]}").command
        if isinstance(command, typer.Typer):
            cli.add_typer(command, name=name)
        else:
            cli.command(name)(command)
    return cli


def main() -> None:
    # Loading modules makes many objects and no garbage, which the collector would walk again and again, and at exit.
    gc.set_threshold(100_000, 5, 5)
    atexit.register(gc.freeze)
    wanted = sys.argv[1] if sys.argv[1:] else None
    if wanted == "show" and "--help" not in sys.argv:
        from app.schemas.base import leave_fields_undescribed

        leave_fields_undescribed()
    try:
        build_cli(wanted)(prog_name="likewise")
    except (LikewiseError, OSError) as error:
        complain(error)
        sys.exit(1)
