"""The commands in this process, which is far quicker than starting one for each."""

from typer.testing import CliRunner

from app.cli.main import build_cli


def run(api, *arguments, status=0):
    """What a command prints, on the database of a test's `api`. A refusal is raised as its error."""
    environment = {"LIKEWISE_DATABASE_URL": api.registry.config.database_url}
    done = CliRunner().invoke(build_cli(arguments[0]), [*map(str, arguments)], env=environment, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.stdout
