"""One module for each command, named for it. Its `command` is a function, or a Typer with subcommands."""
