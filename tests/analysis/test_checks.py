import gzip
import json

import pytest

from app.storage import changes
from tests.client import SCORE, ok, refused
from tests.commands import run
from tests.samples import SAMPLES, needs_samples
from tests.web.reading import visit

PAPER = r"""
\begin{tabular}{lrr}
Model & Quiz (5-shot) & Other (0-shot) \\ \hline
Alder-7B & 80.5 & 1.0 \\
Birch & 70.0 & 2.0 \\
\end{tabular}
"""


@pytest.fixture
def record(api):
    api.benchmark("Quiz", [SCORE | {"name": "Accuracy"}], slug="quiz")
    for method, value, config in (
        ("Alder 7B", 85.0, {"shots": 5}),
        ("Birch", 70.04, {"shots": 5, "seed": 1}),
        ("Cedar", 90.1, {"shots": 5}),
        ("Cedar", 89.1, {"shots": 5, "seed": 2}),
        ("Dogwood", 99.9, {"shots": 25}),
        ("Elm", 60.2, {"shots": 5, "checkpoint": "early"}),
    ):
        api.result(method, config=config, benchmark="quiz", values={"Accuracy": value}, evaluator="Lab", id=f"r{value}")
    return api


def check(api, text, name="table", **options):
    return ok(api.post("/checks", files={"file": (name, text)}, params=options, headers=api.ANONYMOUS))


def one_cell(api, method, value, *settings, **options):
    (cell,) = check(api, f"model,Acc.\n{method},{value}\n", benchmark="Quiz", set=settings, **options)["cells"]
    return cell


def test_a_papers_table_is_checked_with_no_option_and_nothing_is_stored(record):
    with record.registry.reading() as read:
        before = changes.last_seq(read.connection)
    found = check(record, PAPER, "paper.tex")
    assert found["counts"] == {"agrees": 1, "differs": 1, "other_settings": 0, "unknown": 2}
    first = found["cells"][0]
    assert first["where"].endswith("line 4, column 'Quiz (5-shot)'")
    assert (first["benchmark"], first["metric"], first["config"]) == ("quiz", "Accuracy", {"shots": 5})
    assert (first["verdict"], first["known"][0]["result_id"]) == ("differs", "r85.0")
    assert [(one["method"], one["value"]) for one in found["left_out"]] == [("Cedar", 90.1)]
    with record.registry.reading() as read:
        assert changes.last_seq(read.connection) == before


@pytest.mark.parametrize(
    ("method", "value", "settings", "verdict", "words"),
    [
        ("Alder 7B", "85", ["shots=5"], "agrees", "85 from Lab"),
        ("alder-7b", "85.0", [], "agrees", "5-shot"),
        ("Alder7B", "85.0", ["shots=5", "prompt=mine"], "agrees", "85.0 from Lab"),
        # The source printed two decimals for Birch, so its 85 was 85.00.
        ("Alder 7B", "85.3", ["shots=5"], "differs", "85.0 from Lab"),
        ("Birch", "70", ["shots=5"], "agrees", "70.04"),
        ("Birch", "70.1", ["shots=5"], "differs", "70.04"),
        ("Alder 7B", "0.85", ["shots=5"], "differs", "fraction"),
        ("Alder 7B", "85.0", ["shots=0"], "other_settings", "85.0 is the 5-shot figure"),
        ("Alder 7B", "80.5", [], "other_settings", "only under other settings"),
        ("Elm", "65.0", ["shots=5", "checkpoint=late"], "other_settings", "checkpoint: early"),
        ("Alder 70B", "85.0", ["shots=5"], "unknown", "No method is called 'Alder 70B'. The nearest names: 'Alder 7B'"),
    ],
)
def test_a_cell_gets_the_first_verdict_that_applies(record, method, value, settings, verdict, words):
    cell = one_cell(record, method, value, *settings)
    assert cell["verdict"] == verdict
    assert words in cell["explanation"]


def test_a_figure_converts_with_its_precision_when_both_units_are_known(record):
    verdicts = [one_cell(record, "Cedar", value, "shots=5", unit="FRACTION") for value in ("0.901", "0.90", "0.902")]
    assert [cell["verdict"] for cell in verdicts] == ["agrees", "agrees", "differs"]
    assert verdicts[0]["known"][0]["value"] == 0.901


def test_the_command_exits_1_only_if_a_cell_differs(record, tmp_path):
    (file := tmp_path / "paper.tex").write_text(PAPER)
    printed = run(record, "check", file, status=1)
    assert "Alder-7B, quiz, 80.5. Under these settings the record has 85.0 from Lab." in printed
    assert "Cedar has 90.1" in printed
    file.write_text(PAPER.replace("80.5", "85.0"))
    assert json.loads(run(record, "check", file, "--json"))["counts"]["agrees"] == 2


def test_without_a_token_a_check_has_its_own_rate_and_size(api_with):
    api = api_with(anonymous_check_rate="2/hour", max_check_bytes=1000)
    small = "model,Quiz\nA,1\n"
    large = {"file": ("t.csv.gz", gzip.compress((small + "\n" * 2000).encode()))}
    refused(api.post("/checks", files=large, headers=api.ANONYMOUS), 413, "1,000")
    assert check(api, small)["counts"]["unknown"] == 1
    refused(api.post("/checks", files={"file": ("t.csv", small)}, headers=api.ANONYMOUS), 429)
    ok(api.post("/checks", files=large))


def test_the_page_shows_a_pasted_table_back_with_each_cell_marked(record):
    page = visit(record, "/check").submit("Check", {"table": PAPER.replace("Birch", "<b>Birch")})
    assert page.texts("a.differs") == ["80.5 ✗"]
    assert "Cedar has 90.1" in page.text
    assert "<b>Birch" not in page.response.text


@needs_samples
def test_a_table_is_checked_against_three_model_reports(api):
    for name, evaluator in (("deepseek-v3", "DeepSeek"), ("kimi-k2", "Moonshot"), ("llama-3.1", "Meta")):
        ok(api.upload((SAMPLES / f"reports/{name}.md").read_bytes(), f"{name}.md", evaluator=evaluator))
    ok(api.post("/matches/apply", json={"confidence": "likely"}))
    five, zero = check(api, "| Model | MMLU (5-shot) | MMLU (0-shot) |\n|-|-|-|\n| Qwen2.5-72B | 80.5 | 85.0 |\n")[
        "cells"
    ]
    assert (five["verdict"], sorted(known["value"] for known in five["known"][:2])) == ("differs", [85.0, 86.1])
    assert (zero["verdict"], zero["explanation"]) == ("other_settings", "85.0 is the 5-shot figure, from DeepSeek.")
