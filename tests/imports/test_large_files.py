"""The command reads a file of over a megabyte in a second process."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client import body, lines, ok
from tests.imports.files import counts, table
from tests.servers import COMMAND, environment, likewise, wait_until

ROWS = 1200


def padded_results(rows=ROWS):
    return lines(*(body(f"Method {n % 40}", n, {"seed": n}, notes="x" * 1000) for n in range(rows)))


def stored(api):
    return ok(api.get("/results"))["page"]["total"]


def test_a_table_reads_as_it_does_when_uploaded(api, tmp_path):
    rows = [(f"Method {n % 40}", "n/a?" if n == 1100 else n / 20, n, "x" * 900) for n in range(ROWS)]
    (file := tmp_path / "scores.csv").write_text(table(*rows, header="Model,Accuracy,seed,Notes"))
    assert file.stat().st_size > 1 << 20
    done = likewise(api.registry.config.database_url, "import", file, "--benchmark", "Quiz", "--json")
    report = json.loads(done.stdout)
    again = ok(api.upload(file.read_bytes(), file.name, benchmark="Quiz"))
    assert (counts(report), counts(again)) == ({"created": ROWS - 1}, {"unchanged": ROWS - 1})
    assert (report["skipped"], report["columns"]) == (again["skipped"], again["columns"])
    assert len(report["skipped"]) == 1


def test_a_fault_on_the_last_line_is_named_and_nothing_is_stored(api, tmp_path):
    api.benchmark()
    (file := tmp_path / "many.jsonl").write_text(padded_results().rstrip() + '\n{"type": "resu')
    done = likewise(api.registry.config.database_url, "import", file, check=False)
    assert (done.returncode, stored(api)) == (1, 0)
    assert f"line {ROWS + 1}: Not valid JSON" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the process in /proc.")
def test_a_reader_that_dies_is_not_taken_for_the_end_of_the_file(api, tmp_path):
    api.benchmark()
    (file := tmp_path / "many.jsonl").write_text(padded_results(10 * ROWS))
    settings = environment(api.registry.config.database_url)
    with subprocess.Popen([*COMMAND, "import", file], env=settings, stderr=subprocess.PIPE, text=True) as command:
        children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
        wait_until(lambda: str(file) in {os.path.realpath(fd) for fd in Path(f"/proc/{command.pid}/fd").iterdir()})
        os.kill(int(wait_until(children.read_text)), signal.SIGKILL)
        assert "stopped early" in command.communicate()[1]
    assert (command.returncode, stored(api)) == (1, 0)
