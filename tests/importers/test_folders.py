"""Folders of runs: from the command, and as a zip."""

import json

import pytest

from app.cli.commands import import_
from app.domain.errors import Invalid, LikewiseError
from app.schemas.imports.reports import ImportReport
from tests.client import ok, refused
from tests.commands import run
from tests.importers.reading import read
from tests.importers.tools.files import TIME, archive, helm, inspect, lm_eval, lm_eval_folder, mteb, written, zipped


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


RUNS = {
    **under("helm/sums:model=a", helm("helm/a") | {"scenario_state.json": [{"model": "x", "score": 1}]}),
    **under("flan-t5-xl", lm_eval_folder(model="lm/a")),
    **under("org__m/r1", {"Sums.json": mteb(), "model_meta.json": {"name": "mteb/a", "revision": "r1"}}),
    "logs/one.eval": archive(inspect("inspect/a")),
    "logs/logs.json": {"one.eval": inspect("inspect/a")},
    "notes.txt": "Ask about the second run.",
    ".DS_Store": b"\0\1",
}
METHODS = {"helm/a", "lm/a", "mteb/a", "inspect/a"}


@pytest.fixture
def folder(tmp_path):
    for name, content in under("runs", RUNS).items():
        (path := tmp_path / name.replace(":", "_")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(written(content))
    return tmp_path / "runs"


def test_a_zip_of_a_folder_gives_each_run_with_its_examples():
    extra = {"__MACOSX/samples/._x.json": b"\0", "samples/logs/cancelled.json": inspect(status="cancelled")}
    found = read(zipped(under("samples", RUNS) | extra))
    assert (found.format, {result.method for result in found.results}) == ("zip", METHODS)
    assert {record.body.method for record in found.records if record.example_scores} == {"helm/a", "lm/a"}
    assert {"samples/notes.txt", "samples/logs/cancelled.json"} < {skipped.where for skipped in found.skipped}


def test_a_damaged_file_refuses_the_zip_by_its_name_and_nothing_is_stored(api):
    refused(api.upload(zipped(RUNS | {"z/bad.json": json.dumps(inspect())[:-9]})), 422, "z/bad.json", "Not valid JSON")
    assert ok(api.get("/results"))["items"] == []


def test_a_zip_of_tables_says_to_import_them_on_their_own():
    with pytest.raises(Invalid, match=r"scores\.csv.*on its own"):
        read(zipped({"scores.csv": "model,acc\na,1\n"}))


def test_a_folder_prints_one_summary_and_importing_it_again_changes_nothing(api, folder):
    first, again = (run(api, "import", folder).splitlines() for _ in range(2))
    assert first[0].startswith("4 files (lm-eval, helm, inspect, mteb): 4 created, 0 updated, 0 unchanged, 1 skipped.")
    assert [line.strip() for line in first[-2:]] == [
        "Passed over (import one on its own to see why):",
        str(folder / "notes.txt"),
    ]
    assert again[0].endswith("0 created, 0 updated, 4 unchanged, 1 skipped.")
    reports = map(json.loads, run(api, "import", folder, "--json").splitlines())
    assert [report["file"] for report in reports] == [
        f"results_{TIME}.json",
        "sums_model=a/run_spec.json",
        "one.eval",
        "org__m/r1/Sums.json",
    ]


@pytest.mark.parametrize(
    ("pattern", "method"), [("helm/*/stats.json", "helm/a"), ("flan*/*", "lm/a"), ("org__m/*/Sums.json", "mteb/a")]
)
def test_naming_files_of_a_run_imports_that_run_once(api, folder, pattern, method):
    [line] = run(api, "import", *folder.glob(pattern), "--json", "--dry-run").splitlines()
    assert [row["method"] for row in json.loads(line)["rows"]] == [method]


def test_a_replacement_prints_its_counts_and_its_difference(api, folder):
    table = folder / "scores.csv"
    table.write_text("model,acc\nalder,61\nbirch,58\n")
    run(api, "import", table, "--benchmark", "Quiz")
    table.write_text("model,acc\nalder,62\n")
    said = run(api, "import", table, "--benchmark", "Quiz", "--replace", "last", "--dry-run")
    assert "1 superseded, 1 retracted" in said
    assert "superseded: alder on quiz: acc 61 -> 62" in said
    assert "retracted: birch on quiz: acc 58" in said


def test_samples_past_a_servers_limit_are_left_out_and_the_figures_are_sent(folder, api_with, monkeypatch):
    api = api_with(max_unpacked_bytes=100_000)
    samples = next(folder.glob("flan*/samples*"))
    samples.write_text(samples.read_text().replace("secret", "x" * 50_000))

    def ask(server, method, path, answer, **request):
        response = api.request(method, path, **request)
        if not response.is_success:
            raise LikewiseError(response.json()["detail"], code=response.json()["code"])
        return ImportReport.model_validate(response.json())

    monkeypatch.setattr(import_, "ask", ask)
    report = json.loads(run(api, "import", samples, "--server", "unused", "--json"))
    assert (report["created"], report["skipped"][0]["where"]) == (1, "per-example scores")


@pytest.mark.parametrize(("shots", "warned"), [((0, 5, 5, 0), False), ((0, 1, 5), True)])
def test_a_summary_does_not_say_that_a_result_stands_alone_once_it_has_company(api, tmp_path, shots, warned):
    (runs := tmp_path / "shots").mkdir()
    for number, count in enumerate(shots):
        (runs / f"{number}.json").write_bytes(written(lm_eval(f"org/m{number}", count)))
    assert ("stand alone" in run(api, "import", runs)) is warned
