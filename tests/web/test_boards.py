"""The board as a page."""

import pytest

from tests.client import INSTRUCTION, REWARD, SCORE, ok
from tests.web.reading import BROWSER, visit

BOARD = f"/sota/{INSTRUCTION}"
SECONDS = {"name": "Seconds", "unit": "TIME", "direction": "lower"}


def test_each_group_is_a_card_with_its_own_ranks_on_one_axis(demo):
    page = visit(demo, BOARD)
    assert page.texts("h3") == [f"Actor Model: Qwen3-{size}" for size in ("1.7B", "4B", "8B", "14B")]
    assert page.standings()[2] == [("1", "Alternating RL", "76.1"), ("2", "Scalarized RL", "75.0")]
    assert page.texts(".badge") == ["Same source"] * 4
    assert page.texts(".tick-label") == ["55", "60", "65", "70", "75", "80"] * 4
    # 57.6 is 2.6 along an axis that is 25 long.
    assert page.all("tbody")[0].all("svg")[1]["x"] == "10.40%"


def test_the_same_address_gives_json_to_a_program_and_files_to_a_browser(demo):
    assert ok(demo.get(BOARD))["page"]["total"] == 8
    assert demo.get(f"{BOARD}.html").headers["content-type"].startswith("text/html")
    for suffix, media_type in ((".json", "application/json"), (".csv", "text/csv"), (".svg", "image/svg+xml")):
        assert demo.get(BOARD + suffix, headers=BROWSER).headers["content-type"].startswith(media_type)


def test_controls_keep_only_what_was_chosen_in_the_address(demo):
    page = visit(demo, f"/sota/{REWARD}").submit("Apply", {"ignore": "Pipeline Category", "top": "1"})
    assert page.address == f"/sota/{REWARD}?top=1&ignore=Pipeline%20Category"
    assert [card[0][2] for card in page.standings()] == ["63.8", "65.7"]
    assert page.texts(".badge") == ["Not like for like"] * 2
    assert page.submit("Apply").address == page.address
    assert len(page.follow("Remove: Ignoring").standings()) == 4


def test_two_values_of_one_setting_both_survive_the_filter_form(demo):
    page = visit(demo, BOARD, where=["Actor Model:Qwen3-4B", "actor model:qwen3-8b"]).submit("Apply")
    assert page.texts("h3") == ["Actor Model: Qwen3-4B", "Actor Model: Qwen3-8B"]


def test_flat_is_labelled_and_shows_what_each_row_differs_in(demo):
    page = visit(demo, BOARD, by_source="true").follow("Flat")
    assert [row[2] for row in page.standings()[0][:3]] == ["78.8", "76.2", "76.1"]
    assert page.texts(".badge") == ["Not like for like"]
    assert "Actor Model: Qwen3-14B" in page.all("tbody")[0].texts("tr")[1]


def test_an_empty_board_says_why(demo):
    assert "8 results have other metrics only" in visit(demo, BOARD).follow("Time/step (s)").text
    assert "No result passes these filters" in visit(demo, BOARD, method="Nobody").text
    assert visit(demo, BOARD, page=9).address == BOARD
    assert "No results yet" in visit(demo, f"/sota/{demo.benchmark()}").text


def test_a_group_cut_by_a_page_keeps_its_ranks(demo):
    page = visit(demo, BOARD, page_size=3).follow("Next")
    assert page.standings()[0] == [("2", "Scalarized RL", "69")]
    assert "8 results in 4 groups" in page.text


def test_bars_are_of_one_kind_and_a_bare_plus_minus_gets_none(api):
    api.benchmark()
    api.result("A", 60, uncertainty={"Score": {"low": 50, "high": 70, "level": 0.95}})
    api.result("B", 40, uncertainty={"Score": {"run_sd": 5, "runs": 4}})
    api.result("C", 20, uncertainty={"Score": {"plus_minus": 3}})
    page = visit(api, "/sota/bench")
    assert [(bar["x1"], bar["x2"]) for bar in page.all(".bar")] == [("60.00%", "100.00%")]
    assert "95% intervals as reported" in page.text
    assert "± 3 (kind unknown)" in page.text


def test_a_programs_long_figures_are_cut_and_open_ranks_are_shown(api):
    api.benchmark()
    for method, score in (("A", 2 / 3), ("B", 0.6)):
        api.result(method, score, uncertainty={"Score": {"stderr": 1 / 30}})
    row = visit(api, "/sota/bench").all("tbody")[0].all("tr")[0]
    assert row.texts(".number") == ["0.66667 SE 0.03333"]
    assert row.texts(".rank") == ["1 could be 1–2"]


def test_records_follow_the_direction_inside_each_group(api):
    api.benchmark(metrics=[SCORE | {"direction": "lower"}])
    for method, score, date, shots in (
        ("First", 30, "2020", 0),
        ("Worse", 35, "2021-03", 0),
        ("Better", 20, "2022-01-05", 0),
        ("Undated", 1, None, 0),
        ("Elsewhere", 5, "2021", 5),
    ):
        api.result(method, score, {"shots": shots}, date=date)
    page = visit(api, "/sota/bench")
    assert page.all(".plain")[0].texts("a") == ["First", "Better"]
    assert "Worse: 35, 2021-03" in api.get(page.href("SVG file")).text


def test_two_metrics_give_a_front_on_the_board_and_on_its_own_page(api):
    api.benchmark(metrics=[SCORE, SECONDS])
    for method, score, seconds in (("Best", 90, 10), ("Quick", 70, 1), ("Beaten", 60, 5)):
        api.result(method, values={"Score": score, "Seconds": seconds})
    board = visit(api, "/sota/bench")
    assert board.all(".plain")[0].texts("a") == ["Quick", "Best"]
    slowest = board.follow("Choose the metrics").submit("Plot", {"prefer": "higher"})
    assert slowest.all(".plain")[0].texts("a") == ["Best"]


@pytest.mark.parametrize("values", [(0, 0), (-1e100, 1e100), (5e-324, 1e-300), (1, 1.0000000000000002), (-3, -3)])
def test_extreme_values_and_dates_are_drawn_inside_the_chart(api, values):
    api.benchmark(metrics=[SCORE, SECONDS])
    for method, value, date in zip("AB", values, ("0001", "9999-12-31"), strict=True):
        api.result(method, values={"Score": value, "Seconds": value}, date=date)
    marks = [
        float(mark["x"][:-1]) for mark in visit(api, "/sota/bench").all("svg") if "%" in mark.attributes.get("x", "")
    ]
    assert len(marks) == 6
    assert all(0 <= mark <= 100 for mark in marks)
