import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from app.domain.errors import Invalid
from app.exporters.suites.table_text import NumberFormat
from tests.client import SCORE, body, ok
from tests.commands import run
from tests.exporters.test_latex import AWKWARD, compiled
from tests.servers import Server
from tests.suites.quizzes import board, by, two_quizzes

BOTH = {"column": ["quiz", "exam"], "average": True}


def document(api, suffix, **parameters):
    response = api.get(f"/table{suffix}", params=parameters)
    assert response.status_code == 200, response.text
    return response.text


@pytest.mark.parametrize(
    ("value", "number", "printed"),
    [
        (2.675, NumberFormat(2), "2.68"),
        (0.125, NumberFormat(2), "0.13"),
        (0.6675, NumberFormat(1, 100), "66.8"),
        (-0.001, NumberFormat(1), "0.0"),
        (1e100, NumberFormat(10), "1.000e+100"),
    ],
)
def test_figures_round_as_they_are_written(value, number, printed):
    assert number(value) == printed


def test_every_format_gives_the_same_figures(api):
    two_quizzes(api)
    expected = [["birch", "60.0", "55.25", "57.63"], ["alder", "70.5", "40.00", "55.25"], ["cedar", "80.0"]]

    def rows(text):
        return [
            found for line in text.splitlines() if len(found := re.findall(r"alder|birch|cedar|\d+\.\d+", line)) > 1
        ]

    terminal = run(api, "table", "--column", "quiz", "--column", "exam", "--average")
    for text in (terminal, document(api, ".md", **BOTH), document(api, ".tex", **BOTH)):
        assert rows(text) == expected
    header, *lines = csv.reader(io.StringIO(document(api, ".csv", **BOTH)))
    assert header == ["method", "quiz:Score", "exam:Score", "average", "notes"]
    assert [list(filter(None, line[:4])) for line in lines] == expected
    drawn = [text.text for text in ElementTree.fromstring(document(api, ".svg", **BOTH)).iterfind("{*}text")]
    assert drawn[drawn.index("birch") :][:10] == [cell for row in expected for cell in row]


def test_latex_has_the_best_in_bold_shots_in_the_header_and_a_note_for_gaps(api):
    two_quizzes(api)
    lines = document(api, ".tex", **BOTH, decimals=1).splitlines()
    assert lines[lines.index(r"\toprule") + 1 : lines.index(r"\bottomrule")] == [
        r"Method & Quiz & Exam & Average \\",
        r" & {\scriptsize 0-shot} & {\scriptsize 0-shot} &  \\",
        r"\midrule",
        r"birch & 60.0 & \textbf{55.3} & \textbf{57.6} \\",
        r"alder & 70.5 & 40.0 & 55.3 \\",
        r"cedar & \textbf{80.0} & -- & -- \\",
    ]
    assert any("and so left blank: cedar on Exam" in line for line in lines)


def test_a_few_methods_on_many_benchmarks_are_turned_and_their_shots_said_once(api):
    for letter in "abcdefghijklmnop":
        board(api, f"quiz_{letter}", ("alder", 10.5, {"shots": 5}), ("birch", 20.5, {"shots": 5}))
    lines = document(api, ".tex", column="quiz_*", average=True).splitlines()
    assert lines[lines.index(r"\toprule") + 1 :][:3] == [
        r"Benchmark (5-shot) & birch & alder \\",
        r"\midrule",
        r"a & \textbf{20.5} & 10.5 \\",
    ]
    assert "The best of each row is in bold." in lines[lines.index(r"\centering") + 1]


def test_only_known_fractions_become_percentages(api):
    board(api, "Quiz", ("alder", 0.66757), metric=SCORE | {"unit": "FRACTION"})
    board(api, "Exam", ("alder", 0.99), metric={"name": "Marks"})
    page = document(api, ".md", column=["quiz", "exam"], percent=True)
    assert "| Method | Quiz (Score % ↑) | Exam (Marks) |\n| --- | --: | --: |\n| alder | **66.76** | 0.99 |" in page
    assert "since no unit is recorded: Marks" in page


def test_mixed_sources_medians_and_differences_are_marked(api):
    repeats = [("cedar", score, {"seed": score}, by("Lab A")) for score in (10, 20)]
    board(api, "Quiz", ("=alder", 60.5, {}, by("Lab A")), ("birch", 70, {}, by("Lab B")), *repeats)
    page = document(api, ".md", column="quiz", baseline="birch")
    assert r"| birch | **70.0** \[a\] | baseline |" in page
    assert r"| cedar | 15.0 \[†\] (-55.0) | 0/1/0 |" in page
    assert r"Sources are mixed. Unmarked: Lab A; \[a\] Lab B." in page
    row = list(csv.DictReader(io.StringIO(document(api, ".csv", column="quiz", baseline="birch"))))[1]
    assert (row["method"], row["quiz:Score delta"], row["quiz:Score source"]) == ("'=alder", "-9.5", "Lab A")


def test_a_large_table_with_awkward_names_compiles_with_its_papers_and_fits_its_pages(api_with, tmp_path):
    api = api_with()
    ok(api.post("/papers", json={"id": "Odd_one", "title": AWKWARD[0], "authors": AWKWARD}))
    methods = [*AWKWARD, "*starred", *(f"org/long_model_name_{n}_" * (1 + n % 3) for n in range(20))]
    slugs = [api.benchmark(name, does_not_mean=name) for name in (*AWKWARD, *(f"quiz_subject_{n}" for n in range(6)))]
    sources = [{"paper_id": "Odd_one"}, {"evaluator": AWKWARD[1]}, {"origin_paper_id": "bare"}]
    results = [
        body(method, m - 3.25, {"shots": 5, AWKWARD[0]: b % 2}, benchmark=slug, **sources[(m + b) % 3])
        | {"uncertainty": {"Score": {"stderr": 1}}}
        for b, slug in enumerate(slugs)
        for m, method in enumerate(methods)
        if (m, b) != (2, 2)
    ]
    ok(api.post("/results/batch", json={"results": results}))
    made = ok(api.post("/snapshots", json={"path": "/table?column=*&average=true&baseline=starred"}))
    small = {"column": slugs[:2], "method": methods[:5]}
    tables = document(api, ".tex", **small) + api.get(made["url"] + ".tex").text + rf"\cite{{likewise-{made['id']}}}"
    log = compiled(tmp_path, tables, bibliography=api.get(made["url"] + ".bib").text)
    assert not re.search("undefined|too large|Overfull", log), log
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == 3
    assert document(api, ".bib", **small).count("@misc") == 2
    assert AWKWARD[0] in "".join(ElementTree.fromstring(document(api, ".svg", **small)).itertext())


def test_the_commands_save_show_and_freeze_a_suite(api, tmp_path):
    two_quizzes(api)
    run(
        api,
        "table",
        "--column",
        "Quiz",
        "--column",
        "ex*",
        "--average",
        "--save",
        "Ours",
        "-o",
        tmp_path / "ours.csv",
    )
    assert (tmp_path / "ours.csv").read_bytes() == api.get("/suites/ours.csv").content
    assert json.loads(run(api, "table", "--suite", "ours", "--json")) == ok(api.get("/suites/ours"))
    made = json.loads(run(api, "snapshot", "/suites/ours", "--json"))
    assert ok(api.get(made["url"])) == ok(api.get("/suites/ours"))
    assert f"@misc{{likewise-{made['id']}," in run(api, "snapshot", "/suites/ours")


@pytest.mark.parametrize(
    ("options", "words"),
    [(("-o", "table.txt"), "must end in one of .md"), (("--json", "--format", "csv"), "cannot go with")],
)
def test_the_command_refuses_a_format_that_is_unclear(api, options, words):
    with pytest.raises(Invalid, match=words):
        run(api, "table", "--column", "Quiz", *options)


def test_a_server_gives_what_the_local_database_does(api, tmp_path, monkeypatch):
    board(api, "Quiz", *((f"model {n}", n / 2, {}, {"paper_id": "trees"}) for n in range(120)))
    monkeypatch.setenv("LIKEWISE_TOKEN", api.headers["Authorization"].split()[1])
    with Server(api.registry.config.database_url, tmp_path / "log") as server:
        for options in ((), ("--json",), ("--format", "csv"), ("--page", "1")):
            words = ("table", "--column", "Quiz", *options)
            assert run(api, *words, "--server", server.url) == run(api, *words)
        made = json.loads(run(api, "snapshot", "/sota/quiz", "--json", "--server", server.url))
    assert (made["url"], made["results"]) == (f"{server.url}/snapshots/{made['id']}", 120)
