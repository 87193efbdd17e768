"""The commands of the tutorial and the recipes work as they are printed.

A `text` block shows parts of what the `sh` block before it prints, in order. A `bash` block is not run.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import ROOT

BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
RECIPES = re.split(r"^## ", (ROOT / "docs/recipes.md").read_text(), flags=re.MULTILINE)[1:]
LESSONS = {"tutorial": (ROOT / "docs/tutorial.md").read_text()} | {
    recipe.partition("\n")[0]: recipe for recipe in RECIPES if BLOCK.search(recipe)
}
END_OF_BLOCK = "-- end of block --"


@pytest.mark.parametrize("name", LESSONS)
def test_the_commands_run_in_an_empty_folder_and_print_what_is_shown(name, tmp_path):
    blocks = BLOCK.findall(LESSONS[name])
    script = "".join(f"{commands}echo '{END_OF_BLOCK}'\n" for commands, _ in blocks)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for (_, shown), printed in zip(blocks, done.stdout.split(END_OF_BLOCK)[:-1], strict=True):
        parts = [r"\s+".join(map(re.escape, line.split())) for line in shown.splitlines()]
        assert re.search(".*?".join(parts), printed, re.DOTALL), printed


def test_the_installed_command_works_beside_another_app_package(tmp_path):
    for folder, file in (("first", "app/__init__.py"), ("second", "app.py")):
        (path := tmp_path / folder / file).parent.mkdir(parents=True)
        path.write_text("raise SystemExit('The wrong app was imported.')")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([".", str(tmp_path / "second")])}
    command = [Path(sys.executable).with_name("likewise"), "migrate"]
    assert subprocess.check_output(command, cwd=tmp_path / "first", env=environment, text=True) == "Migrated.\n"
