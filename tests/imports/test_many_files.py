"""Small files that one command imports share a commit, and are still imports of their own."""

import json

from tests.client import body, lines, ok
from tests.commands import run
from tests.imports.files import figures, undo


def write_files(folder, *contents):
    for number, content in enumerate(contents):
        (folder / f"{number}.jsonl").write_text(content)


def test_a_refused_file_leaves_nothing_and_spares_the_others(api, tmp_path):
    api.benchmark()
    refused = lines({"type": "benchmark", "dataset": "Other", "metrics": [{"name": "F1"}]}, body("B", values={"F2": 2}))
    write_files(tmp_path, refused, lines(body("A", 1)), refused, lines(body("C", 3)), lines(body("D", 4)))
    reports = [json.loads(line) for line in run(api, "import", tmp_path, "--json", status=1).splitlines()]
    assert [(report["file"], report["created"]) for report in reports] == [(f"{n}.jsonl", 1) for n in (1, 3, 4)]
    assert [benchmark["slug"] for benchmark in ok(api.get("/benchmarks"))["items"]] == ["bench"]
    undo(api, reports[1])
    assert figures(api, "Score") == [("A", 1), ("D", 4)]


def test_a_dry_run_reads_each_file_against_what_is_stored(api, tmp_path):
    api.benchmark()
    write_files(tmp_path, lines(body("A", 1)), lines(body("A", 1)))
    assert "2 created, 0 updated, 0 unchanged" in run(api, "import", tmp_path, "--dry-run")
    assert "1 created, 0 updated, 1 unchanged" in run(api, "import", tmp_path)
