import csv
import json
import subprocess

import pytest

from app.domain.errors import LikewiseError
from tests.client import SCORE, body, ok, refused
from tests.commands import run
from tests.servers import COMMAND, environment


def exported(api, **filters):
    return list(csv.DictReader(api.get("/results.csv", params=filters).text.splitlines()))


def test_each_value_is_a_row_with_the_group_that_its_board_gives_it(demo):
    rows = exported(demo)
    results = ok(demo.get("/results?page_size=1000"))["items"]
    assert [(row["result_id"], row["metric"], float(row["value"])) for row in rows] == [
        (result["id"], name, value) for result in results for name, value in result["values"].items()
    ]
    on_boards = {
        (result["id"], metric): group["id"]
        for slug, metric in {(row["benchmark"], row["metric"]) for row in rows}
        for group in demo.board(slug, metric=metric)["groups"]
        for result in group["results"]
    }
    assert {(row["result_id"], row["metric"]): row["group_id"] for row in rows} == on_boards


def test_filters_repeat_text_stays_text_and_batches_join_up(api):
    for dataset in ("Bench", "Second", "Third"):
        api.benchmark(dataset, [SCORE])
    api.result("=A", -1.5, {"shots": 5, "prompt": 'ü "q"'}, uncertainty={"Score": {"stderr": 0.5}}, evaluator="Lab")
    ok(api.post("/results/batch", json={"results": [body(f"M{n}", n, benchmark="second") for n in range(1200)]}))
    api.result("M1", benchmark="third")

    first, *rest = exported(api, benchmark=["bench", "Second"])
    assert [first[name] for name in ("method", "value", "unit", "stderr", "source")] == [
        "'=A",
        "-1.5",
        "PERCENT",
        "0.5",
        "Lab",
    ]
    assert json.loads(first["settings"]) == {"shots": 5, "prompt": 'ü "q"'}
    assert (len(rest), len({row["group_id"] for row in rest})) == (1200, 1)
    assert [row["benchmark"] for row in exported(api, method=["m1", "=A"])] == ["bench", "second", "third"]


def test_the_command_writes_the_same_file_and_a_wrong_name_leaves_the_last_one(api, tmp_path):
    api.benchmark()
    api.result("Alder")
    run(api, "export", "--method", "alder", "-o", file := tmp_path / "results.csv")
    for option in ("--method", "--benchmark"):
        with pytest.raises(LikewiseError, match="Aldr"):
            run(api, "export", option, "Aldr", "-o", file)
    refused(api.get("/results.csv?method=alder&method=Aldr"), 404, "'Alder'")
    assert file.read_bytes() == api.get("/results.csv").content


def test_the_command_ends_quietly_when_its_reader_has_had_enough(api):
    api.benchmark()
    # More than a pipe holds, as with `likewise export | head`.
    ok(api.post("/results/batch", json={"results": [body(f"M{n}", n) for n in range(1200)]}))
    settings, pipe = environment(api.registry.config.database_url), subprocess.PIPE
    with subprocess.Popen([*COMMAND, "export"], env=settings, stdout=pipe, stderr=pipe) as command:
        assert command.stdout.readline().startswith(b'"result_id"')
        assert b'"M0"' in command.stdout.readline()
        command.stdout.close()
        assert command.stderr.read() == b""
