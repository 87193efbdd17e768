import csv
import json
from xml.etree import ElementTree

import pytest

from app.domain.analysis.quantities import quantity_in
from app.web.charts import axes
from tests.client import SCORE, body, codes, ok, refused
from tests.commands import run
from tests.samples import SAMPLES, needs_samples
from tests.web.reading import visit


@pytest.mark.parametrize(
    ("value", "number"),
    [
        (0, 0), ("step3000", 3000), ("1.4B", 1.4e9), ("70m", 7e7), ("13 k", 13_000), ("1,000", 1000), ("3e-4", 0.0003),
        ("checkpoint-500", 500), ("-0.5", -0.5), (".5", 0.5), ("5-shot", 5), ("10ms", 10), ("Qwen2.5-7B", 7e9),
        ("stage1-step1000-tokens4B", 1000), ("main", None), ("8x7B", None), ("Qwen3-30B-A3B", None), ("1,5", None),
        ("2024-05-13", None), ("abc1234", None), ("9" * 400, None), (True, None), (None, None),
    ],
)  # fmt: skip
def test_a_number_is_read_only_where_it_is_plain(value, number):
    assert quantity_in(value) == number


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        (axes.logarithmic([1000, 143_000]), "1k 10k 100k 200k"),
        (axes.logarithmic([7e7, 1.2e10]), "10M 100M 1B 10B 20B"),
        (axes.linear([0, 450_000]), "0 100k 200k 300k 400k 500k"),
        (axes.linear([0, 2e6]), "0 0.5M 1M 1.5M 2M"),
        # Perplexities, of which only the first checkpoint's is large.
        (axes.fitting([4770, 21, 12.5, 10.8]), "10 100 1k 5k"),
    ],
)
def test_an_axis_ends_near_its_largest_value_and_reads_as_people_write(axis, labels):
    assert " ".join(tick.label for tick in axis.ticks) == labels


def curve(api, x, **parameters):
    return ok(api.get("/sota/bench/curve", params={"x": x, **parameters}))


def lines_of(found):
    return [
        (one["method"], one["conditions"], [(p["x"], p["value"]) for p in one["points"]]) for one in found["series"]
    ]


@pytest.fixture
def training(api):
    api.benchmark(metrics=[SCORE, {"name": "Cost"}])
    for step, score in ((1000, 40), (0, 10), (10, 20), (100, 30)):
        config = {"checkpoint": f"step{step}", "model revision": f"tokens-{step}", "shots": 0}
        api.result("=Alder", score, config, uncertainty={"Score": {"stderr": 1}}, evaluator="Lab")
    api.result("=Alder", 45, {"checkpoint": "main", "shots": 0}, evaluator="Lab")
    api.result("=Alder", config={"checkpoint": "step1000", "shots": 5}, values={"Score": 50, "Cost": 2})
    return api


def test_a_line_stays_inside_its_group_and_says_what_it_leaves_out(training):
    found = curve(training, "Checkpoint")
    assert lines_of(found) == [
        ("=Alder", {"shots": 0}, [(0, 10), (10, 20), (100, 30), (1000, 40)]),
        ("=Alder", {"shots": 5}, [(1000, 50)]),
    ]
    first = found["series"][0]["points"][0]
    assert (first["label"], first["low"], first["high"]) == (
        "step0",
        pytest.approx(8.04, abs=1e-3),
        pytest.approx(11.96, abs=1e-3),
    )
    assert (found["logarithmic"], found["without_x"]) == (True, 1)
    assert "'main'" in found["caveats"][0]["message"]
    assert lines_of(curve(training, "cost")) == [("=Alder", {"shots": 5}, [(2, 50)])]
    refused(training.get("/sota/bench/curve?x=nope"), 422, "'checkpoint'", "'Cost'")
    refused(training.get("/sota/bench/curve?x=checkpoint&method=Aldr"), 404, "'=Alder'")


def test_a_splitting_setting_may_vary_and_other_variants_get_their_own_lines(api):
    api.benchmark()
    for effort, shots, score in (("low", 0, 1), ("low", 5, 2), ("high", 0, 3), ("high", 5, 4), ("high", 5, 6)):
        api.result("A", score, {"reasoning effort": effort, "shots": shots, "seed": score}, evaluator="Lab")
    found = curve(api, "shots")
    assert [(one["settings"], one["comparability"]) for one in found["series"]] == [
        ({"reasoning effort": "high"}, "same_source"),
        ({"reasoning effort": "low"}, "same_source"),
    ]
    assert [sorted(points) for *_, points in lines_of(found)] == [[(0, 3), (5, 4), (5, 6)], [(0, 1), (5, 2)]]
    assert codes(found["caveats"]) == ["repeated_points", "not_exhaustive"]


def test_every_form_of_a_curve_has_the_same_points(training, tmp_path):
    text = training.get("/sota/bench/curve.csv?x=checkpoint").text
    rows = list(csv.DictReader(text.splitlines()))
    assert [(row["method"], row["x"], row["value"]) for row in rows[:2]] == [
        ("'=Alder", "0", "10"),
        ("'=Alder", "10", "20"),
    ]
    run(training, "curve", "Bench", "--x", "checkpoint", "-o", tmp_path / "curve.csv")
    assert (tmp_path / "curve.csv").read_bytes().decode() == text
    assert (
        json.loads(run(training, "curve", "Bench", "--x", "checkpoint", "--json"))["series"]
        == curve(training, "checkpoint")["series"]
    )
    assert "step100  30" in run(training, "curve", "Bench", "--x", "checkpoint")

    served = training.get("/sota/bench/curve.svg?x=checkpoint").text
    for svg in (served, run(training, "curve", "bench", "--x", "checkpoint", "--format", "svg")):
        drawing = ElementTree.fromstring(svg)
        line = drawing.find(".//{*}polyline").get("points")
        # 0 is drawn a power of ten before 10, so the four steps are evenly spaced.
        assert [float(point.split(",")[0]) for point in line.split()] == [0, 33.33, 66.67, 100]
        assert len(drawing.findall(".//{*}polygon")) == 1
    page = training.get("/sota/bench/curve", headers={"Accept": "text/html"}).text
    assert (page.count("<polyline"), page.count(">step100</a>")) == (2, 1)


def test_the_page_offers_a_size_before_a_note_and_says_what_the_lines_share(api):
    api.benchmark(metrics=[SCORE, {"name": "Cost"}])
    for method, size, seed in (("A", "7B", 1), ("A", "7B", 2), ("B", "70B", 1)):
        api.result(method, seed, {"parameters": size, "seed": seed, "shots": 5})
    page = visit(api, "/sota/bench/curve")
    assert page.all("select")[-1].texts("option") == ["parameters", "Cost", "seed"]
    assert "Settings: shots: 5." in page.text
    assert "Settings: shots: 5." in api.get("/sota/bench/curve.svg?x=parameters").text


def test_a_long_line_says_that_not_every_point_is_listed(api):
    api.benchmark()
    ok(api.post("/results/batch", json={"results": [body("A", n, {"checkpoint": n}) for n in range(61)]}))
    assert "even sample" in visit(api, "/sota/bench/curve").text


@needs_samples
def test_pythia_160m_peaks_on_lambada_before_its_last_checkpoint(api):
    for path in (SAMPLES / "pythia").glob("160m*"):
        ok(api.upload(path.read_bytes(), path.name))
    (series,) = ok(api.get("/sota/lambada-openai/curve?x=model revision&metric=acc"))["series"]
    assert [point["x"] for point in series["points"]] == [1000, 13_000, 63_000, 143_000]
    peak = max(series["points"], key=lambda point: point["value"])
    assert (peak["x"], round(peak["value"], 4)) == (63_000, 0.3992)
