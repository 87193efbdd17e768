import json

import pytest

from app.exporters.gate_report import summary
from app.schemas.analysis.gates import Gate
from tests.client import SCORE, body, lines, ok, refused
from tests.commands import run
from tests.samples import SAMPLES, needs_samples

SHOTS = {"shots": 5}
ERROR = {"Score": {"stderr": 1}}


@pytest.fixture
def stored(api):
    for dataset in ("Bench", "Second"):
        api.result("Base", 60, SHOTS, benchmark=api.benchmark(dataset), uncertainty=ERROR)
    return api


def gate(api, *results, **parameters):
    files = [("file", ("new.jsonl", lines(result))) for result in results]
    return ok(api.post("/gates", files=files, params={"baseline": "base", **parameters}))


def new(score, config=SHOTS, **fields):
    return body("New", score, config, **{"uncertainty": ERROR} | fields)


def outcomes(found):
    return found["verdict"], *(item["outcome"] for item in found["items"])


@pytest.mark.parametrize(
    ("result", "parameters", "expected"),
    [
        # The standard error of a difference is 1.41, so 2.77 is the least that is separated.
        (new(57), {}, ("regressed", "regressed")),
        (new(58), {}, ("passed", "unchanged")),
        (new(63), {}, ("passed", "improved")),
        (new(57), {"max_drop": 3}, ("passed", "unchanged")),
        (new(59.9, uncertainty={}), {}, ("regressed", "regressed")),
        (
            new(0.57, uncertainty={"Score": {"stderr": 0.01}}, units={"Score": "FRACTION"}),
            {},
            ("regressed", "regressed"),
        ),
        (new(90, {"shots": 25}), {}, ("inconclusive", "not_comparable")),
        (new(90, SHOTS | {"tools": "search"}), {}, ("inconclusive", "not_comparable")),
        (new(60, SHOTS | {"seed": 7, "checkpoint": "next"}), {}, ("passed", "unchanged")),
        (new(60), {"where": "shots:0"}, ("inconclusive", "missing")),
    ],
)
def test_a_drop_regresses_only_if_it_is_real_and_like_is_set_against_like(stored, result, parameters, expected):
    assert outcomes(gate(stored, result, column="bench:score", **parameters)) == expected


def test_holms_correction_covers_the_items_and_a_missing_benchmark_never_passes(stored):
    both = gate(stored, new(57), new(60, benchmark="second"))
    assert outcomes(both) == ("passed", "unchanged", "unchanged")
    first = both["items"][0]
    assert (first["delta"], round(first["p_value"], 4), round(first["adjusted_p_value"], 4)) == (-3, 0.0339, 0.0678)
    assert outcomes(gate(stored, new(70))) == ("inconclusive", "improved", "missing")
    assert outcomes(gate(stored, new(50))) == ("regressed", "regressed", "missing")
    assert outcomes(gate(stored, new(70), where="shots:0")) == ("inconclusive",)
    refused(stored.post("/gates?baseline=Bse", files={"file": ("f", lines(new(1)))}), 404, "'Base'")


def test_an_unclear_baseline_direction_or_scale_is_not_compared(api):
    api.benchmark(metrics=[SCORE, {"name": "Oddness"}, {"name": "acc"}])
    for checkpoint in ("early", "late"):
        api.result("Base", config={"checkpoint": checkpoint}, values={"Score": 60, "Oddness": 1, "acc": 0.9})
    result = body("New", values={"Score": 60, "Oddness": 1, "acc": 85})
    assert "'early', 'late'" in gate(api, result)["items"][0]["explanation"]
    found = gate(api, result, where="checkpoint:late", column=["bench", "bench:Oddness", "bench:acc"])
    assert outcomes(found) == ("inconclusive", "unchanged", "not_comparable", "not_comparable")


def test_per_example_scores_show_a_drop_that_standard_errors_cannot(api, tmp_path):
    def table(model, right):
        return "model,example_id,score\n" + "".join(f"{model},q{n},{int(n < right)}\n" for n in range(100))

    ok(api.upload(table("Base", 56), "base.csv", benchmark="Quiz"))
    (file := tmp_path / "new.csv").write_text(table("New", 50))
    (item,) = json.loads(run(api, "gate", file, "--baseline", "Base", "--benchmark", "Quiz", "--json", status=1))[
        "items"
    ]
    # Six losses and no win: 2 / 2**6.
    assert (item["test"], item["p_value"]) == ("sign_test", pytest.approx(0.03125))


def test_the_command_reads_a_folder_and_writes_markdown(stored, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "a.jsonl").write_text(lines(new(50)))
    (folder / "model.bin").write_bytes(b"\0\1\2")
    printed = run(stored, "gate", folder, "--baseline", "Base", "--format", "md", status=1)
    assert printed.startswith("**Regressed against Base: bench Score (60 to 50).**")
    assert "| missing | second | Score |" in printed
    run(stored, "gate", folder, "--baseline", "Base", "--max-drop", "10", status=2)
    run(stored, "gate", folder, "--baseline", "Nobody", status=2)


@needs_samples
def test_pythia_160m_regresses_on_lambada_alone(api):
    ok(api.upload((SAMPLES / "pythia/160m_step63000.json").read_bytes()))
    (baseline,) = ok(api.get("/methods"))["items"]
    command = ("gate", SAMPLES / "pythia/160m_step143000.json", "--baseline", baseline["name"], "--column", "piqa:acc")
    printed = run(api, *command, "--column", "lambada_openai:acc", "--column", "sciq:acc", status=1)
    assert printed.splitlines()[-1].endswith(": lambada-openai acc (0.399 to 0.328).")
    run(api, *command)


def test_a_report_prints_a_large_figure_whole(api):
    api.benchmark(metrics=[{"name": "Latency", "direction": "lower"}])
    api.result("Base", values={"Latency": 12341})
    found = gate(api, body("New", values={"Latency": 12344}))
    assert summary(Gate.model_validate(found)) == "Regressed against Base: bench Latency (12,341 to 12,344)."
