"""What per-example scores answer: compare, head to head, and a board's significance."""

import json

import pytest
from scipy import stats
from sqlalchemy import event
from typer.testing import CliRunner

from app.cli.main import build_cli
from app.domain.runs.example_scores import ExampleScores
from app.services import benchmarks
from app.services.boards import grouping
from app.services.runs.best_tests import Side, best_tests
from tests.client import codes, ok
from tests.harness import finish, scored
from tests.runs.tables import compared, load, results, table
from tests.samples import SAMPLES, needs_samples
from tests.web.reading import visit


def right(count, of=20):
    return [1] * count + [0] * (of - count)


# One model's right answers include the next one's, so a gap of k examples has p = 2 / 2^k.
LADDER = table(alder=right(20), birch=right(15), cedar=right(14), dogwood=right(2))


def significance(api, slug="bench", **parameters):
    return ok(api.get(f"/sota/{slug}/significance", params=parameters))


def test_compare_says_where_the_two_tests_disagree(api):
    load(api, LADDER)
    answer = ok(compared(api))
    assert [answer["runs"][name] for name in ("wins", "losses", "ties", "exact_p")] == [5, 0, 15, pytest.approx(2 / 32)]
    assert answer["separation"]["p_value"] == pytest.approx(stats.ttest_rel(right(20), right(15)).pvalue)
    assert (answer["separation"]["test"], answer["separation"]["separated"]) == ("paired_t", True)
    assert "The two tests disagree" in answer["explanation"]
    (pair,) = ok(api.get("/sota/bench/head-to-head?a=alder&b=birch"))["pairs"]
    assert (pair["separation"]["test"], pair["separation"]["separated"]) == ("sign_test", False)
    ids = {side: answer[side]["id"] for side in "ab"}
    assert "<h2>The two tests disagree" in api.get("/compare", params=ids, headers={"Accept": "text/html"}).text


def test_wins_follow_the_direction_and_fractions_have_no_exact_test(api):
    load(api, table(alder=[0.5, 0.25, 1, 0], birch=[0.75, 1, 1, 0]), direction="lower")
    runs = ok(compared(api))["runs"]
    assert [runs[name] for name in ("wins", "losses", "ties", "exact_p")] == [2, 0, 2, None]
    differing = ok(compared(api, path="/compare/examples"))["items"]
    assert [tuple(one.values()) for one in differing] == [("q01", 0.25, 1, -0.75), ("q00", 0.5, 0.75, -0.25)]


def test_an_example_whose_question_changed_is_not_paired(api):
    load(api, table("score,question", alder=["1,A?", "1,B?", "0,C?"], birch=["0,A?", "0,Other?", "0,C?"]))
    answer = ok(compared(api))
    assert (answer["runs"]["shared_examples"], answer["runs"]["same_examples"], answer["runs"]["wins"]) == (2, False, 1)
    (group,) = significance(api)["groups"]
    assert (group["pairs"], group["test"], group["with_the_leader"]) == (0, None, [])


def test_a_boards_pairs_are_counted_before_and_after_holm(api):
    load(api, LADDER)
    (group,) = significance(api)["groups"]
    # Gaps of 6, 12, 13 and 18 are separated. The first has p = 1/32, and Holm triples it.
    names = ("test", "examples", "pairs", "separated", "separated_after_holm", "smallest_separated_gap")
    assert [group[name] for name in names] == ["sign_test", 20, 6, 4, 3, 0.3]
    rows = results(api)
    assert (group["leader"], group["with_the_leader"]) == (rows["alder"]["id"], [rows["birch"]["id"]])
    assert [row["beats"] for row in group["results"]] == [[2, 3], [3], [3], []]
    assert significance(api, top=2)["groups"][0]["pairs"] == 1


def test_a_result_without_scores_is_left_out_and_can_still_lead(api):
    load(api, LADDER)
    ok(api.post("/results", json={"benchmark": "bench", "method": "elm", "values": {"score": 1.5}}))
    answer = significance(api)
    assert [answer["groups"][0][name] for name in ("pairs", "untested", "leader", "with_the_leader")] == [
        6,
        1,
        None,
        [],
    ]
    assert "not_all_tested" in codes(answer["caveats"])
    assert "no_example_scores" in codes(significance(api, method="elm")["caveats"])


def test_a_reported_run_pairs_with_an_imported_one(api):
    api.benchmark()
    finish(api, scored(*right(9, 10)), method="alder")
    load(api, "model,example_id,Score\n" + "".join(f"birch,p{n},0\n" for n in range(1, 11)), unit="FRACTION")
    (group,) = significance(api)["groups"]
    assert (group["separated"], group["smallest_separated_gap"]) == (1, 90)


def test_many_pairs_and_scores_that_are_not_stored_take_no_more_queries(api):
    load(api, LADDER)
    with api.registry.reading() as read:
        benchmark, queries = benchmarks.get(read, "bench"), []
        entries = sorted((member.entry for member in grouping.load(read, benchmark).members), key=lambda e: e.method)
        stored = [Side.stored(benchmark, benchmark.metric(), [entry]) for entry in entries]
        new = Side(benchmark.metric(), 0.5, example_scores=ExampleScores([f"q{n:02}" for n in range(20)], right(10)))
        event.listen(read.connection, "before_cursor_execute", lambda *_: queries.append(1))
        found = best_tests(read, [(new, side) for side in stored])
    assert ([test.p_value for test in found], len(queries)) == (pytest.approx([2 / 2**k for k in (10, 5, 4, 8)]), 2)


def test_the_page_draws_who_beats_whom_and_leads_to_the_examples(api):
    load(api, LADDER)
    page = visit(api, "/sota/bench/significance")
    (drawing,) = page.all(".drawn")
    assert [square["class"] for square in drawing.all("rect")] == ["open", "separated", "holm", "open", "holm", "holm"]
    examples = page.follow("Cannot be told from the leader")
    assert examples.all("tbody")[0].texts("th") == ["q15", "q16", "q17", "q18", "q19"]
    assert "The 5 examples on which they differ" in examples.follow("Is the difference real?").text
    assert page.submit("List them").texts("h1") == ["Where alder and birch differ"]
    assert "Nothing to test here" in visit(api, "/sota/bench/significance", method="alder").text


def test_the_command_compares_methods_by_name(api):
    load(api, LADDER)
    load(api, table(elm=right(3)), set="shots=5")
    for checkpoint in (1, 2):
        load(api, table(fir=right(checkpoint)), set=f"checkpoint={checkpoint}")

    def run(*arguments):
        environment = {"LIKEWISE_DATABASE_URL": api.registry.config.database_url}
        done = CliRunner().invoke(build_cli("compare"), ["compare", *arguments], env=environment)
        return str(done.exception) if done.exception else done.stdout

    assert "By the exact sign test they are separated (p = 0.03125)" in run("alder", "cedar", "--benchmark", "Bench")
    assert json.loads(run("alder", "birch", "--benchmark", "bench", "--json")) == ok(compared(api))
    assert "because they differ in 'shots'" in run("alder", "elm", "--benchmark", "bench")
    assert "--b-variant" in run("alder", "fir", "--benchmark", "bench")
    assert "give --benchmark" in run("alder", "birch")


@needs_samples
def test_humaneval_plus_as_published(api):
    """The smallest separated gap is that of arXiv 2512.21326."""
    report = ok(api.upload((SAMPLES / "per-example/humaneval_plus.jsonl.gz").read_bytes(), direction="higher"))
    (slug,) = report["benchmarks"]
    (group,) = significance(api, slug)["groups"]
    assert (report["created"], group["test"], group["examples"]) == (49, "sign_test", 164)
    assert (group["pairs"], group["separated"], group["separated_after_holm"]) == (1176, 790, 529)
    assert (round(group["smallest_separated_gap"], 3), len(group["with_the_leader"])) == (0.067, 11)
    answer = ok(compared(api, "claude-3-opus-20240229", "deepseek-coder-33b-instruct", slug=slug))
    assert list(answer["a"]["values"].values()) == [127 / 164]
    assert (answer["runs"]["wins"], answer["runs"]["losses"], round(answer["runs"]["exact_p"], 4)) == (15, 13, 0.8506)


def test_a_figure_and_its_rounded_copy_are_not_two_runs(api):
    load(api, table(alder=[1, 1, 0], birch=[0, 1, 0]))
    load(api, "model,score\nalder,0.667\nbirch,0.333\n")
    (pair,) = ok(api.get("/sota/bench/head-to-head", params={"a": "alder", "b": "birch"}))["pairs"]
    assert (pair["separation"]["test"], pair["separation"]["p_value"]) == ("sign_test", 1)


def test_a_pair_that_was_not_tested_is_not_drawn_as_a_tie(api):
    load(api, table("question,score", alder=["Why?,1"] * 3, birch=["Why?,0"] * 3, cedar=["How?,0.5"] * 3))
    (group,) = ok(api.get("/sota/bench/significance"))["groups"]
    assert (group["pairs"], [row["not_paired"] for row in group["results"]]) == (1, [[1], [0, 2], [1]])
    page = api.get("/sota/bench/significance", headers={"Accept": "text/html"}).text
    assert ("alder against birch" in page, "alder against cedar" in page) == (True, False)
    assert "no example has the same id and question" in ok(compared(api, b="cedar"))["explanation"]
