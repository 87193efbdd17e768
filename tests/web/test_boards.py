"""The board as a page."""

import csv
import io

import pytest

from tests.client import INSTRUCTION, REWARD, SCORE, body, ok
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


def test_a_filter_never_makes_a_loser_first(demo):
    page = visit(demo, BOARD, method="Scalarized RL")
    assert [card[0][0] for card in page.standings()] == ["2 of 2"] * 4
    assert not page.all(".first")
    latex = demo.get(page.href("LaTeX")).text
    assert (latex.count("\n2 & Scalarized RL"), latex.count("textbf")) == (4, 0)
    assert demo.get(page.href("SVG chart")).text.count(">2</text>") == 4
    rows = csv.DictReader(io.StringIO(demo.get(page.href("CSV")).text))
    assert {(row["rank"], row["rank_in_group"]) for row in rows} == {("1", "2")}


def test_rows_say_what_tells_them_apart_and_leave_out_notes(api):
    api.benchmark()
    for step in (1000, 2000):
        api.result("A", step / 100, {"checkpoint": step, "architecture": "dense", "run id": f"run-of-{step}-steps"})
    page = visit(api, "/sota/bench")
    assert page.all("tbody")[0].texts(".fact") == ["checkpoint: 2000", "checkpoint: 1000"]
    assert "architecture: dense" in page.all(".card")[-1].all("header")[0].text
    assert "run-of" not in page.response.text
    assert page.href("Curve over checkpoint") == "/sota/bench/curve?x=checkpoint"
    assert "A (checkpoint: 1000)" in api.get("/sota/bench.tex").text


def test_a_figure_that_several_sources_quote_is_listed_once_unless_asked(api):
    api.benchmark()
    for evaluator in "XY":
        api.result("A", 60, evaluator=evaluator)
    api.result("B", 50, evaluator="X")
    page = visit(api, "/sota/bench")
    assert page.standings() == [[("1", "A", "60"), ("2", "B", "50")]]
    assert "Reported by X, Y" in page.text
    assert (page.href("LaTeX"), page.href("CSV")) == ("/sota/bench.tex?distinct=true", "/sota/bench.csv")
    assert page.href("Cite") == "/cite?path=%2Fsota%2Fbench%3Fdistinct%3Dtrue"
    assert page.follow("Table with other").address == "/table?column=bench%3AScore"
    assert page.submit("Apply", {"distinct": "false"}).standings()[0][2] == ("3", "B", "50")


def test_ticks_are_kept_between_pages(api):
    api.benchmark()
    first, second = api.result("A", 60), api.result("B", 50)
    later = visit(api, "/sota/bench", page_size=1).submit("Next", {"id": [first]})
    assert later.standings() == [[("2", "B", "50")]]
    assert [box["value"] for box in later.all("input") if "checked" in box.attributes] == [first]
    assert "id=" not in later.href("CSV")
    assert later.submit("Compare", {"id": [first, second]}).address.startswith(f"/compare?a={first}&b={second}")


def test_an_opened_group_is_followed_through_a_regrouping(demo):
    opened = visit(demo, f"/sota/{REWARD}", top=1).follow("open this group")
    joined = opened.submit("Apply", {"ignore": "Pipeline Category"})
    assert len(joined.standings()) == 1
    assert {row[1:] for row in opened.standings()[0]} < {row[1:] for row in joined.standings()[0]}
    assert len(joined.follow("Remove: Ignoring").standings()) == 4


def test_every_method_is_suggested_and_part_of_a_name_finds_it(api):
    api.benchmark()
    results = [body(name) for name in ("Llama 3.1 (405B)", "GPT-4o", *(f"M{n}" for n in range(250)))]
    ok(api.post("/results/batch", json={"results": results}))
    page = visit(api, "/sota/bench", page_size=1)
    assert len(page.all("datalist")[0].all("option")) == 252
    for part, name in (("llama 405b", "Llama 3.1 (405B)"), ("gpt4", "GPT-4o"), ("m24", "M24")):
        found = page.submit("Apply", {"method": part, "page_size": "100"})
        assert [row[1] for row in found.standings()[0]] == [name]


def test_the_trade_off_opens_against_a_cost_and_not_a_count(api):
    api.benchmark(metrics=[SCORE, {"name": "test_cases", "unit": "COUNT"}, {"name": "total_cost"}])
    for method, score in (("A", 1), ("B", 2)):
        api.result(method, values={"Score": score, "test_cases": 225, "total_cost": score})
    api.result("C", values={"Score": 3, "test_cases": 225})
    assert "Score against total_cost" in visit(api, "/sota/bench/frontier").text


def test_a_later_page_links_to_the_charts_and_does_not_draw_them(api):
    api.benchmark()
    for year in (2020, 2021):
        api.result(f"M{year}", year / 100, date=str(year))
    later = visit(api, "/sota/bench", page_size=1, page=2)
    assert not later.all(".scatter")
    assert later.follow("Progress").all(".plain")[0].texts("a") == ["M2020", "M2021"]


def test_place_my_number_fills_in_the_only_value_and_says_what_it_doubts_or_cuts(api):
    api.benchmark(metrics=[{"name": "acc", "unit": "FRACTION"}, SECONDS])
    for n in range(7):
        api.result(f"M{n}", values={"acc": n / 10}, config={"prompt": "Answer\nbriefly"})
    placed = visit(api, "/sota/bench/place").submit("Place it", {"value": "85"})
    assert "It would rank 1 of 8" in placed.text
    assert "If 85 is a percentage, give it as 0.85" in placed.texts(".alert")[0]
    assert "value=" not in placed.href("Seconds")
    elsewhere = placed.submit("Place it", {"value": "0.5", "setting:prompt": "Other"})
    assert ("The first 5 of 7" in elsewhere.text, elsewhere.all(".alert")) == (True, [])


def test_a_paper_without_a_title_is_cited_with_a_link(api):
    api.benchmark()
    api.result(paper_id="untitled")
    assert "url = {http://testserver/papers/untitled}" in api.get("/sota/bench.bib").text


def test_the_neighbours_of_a_placed_number_are_told_apart(api):
    api.benchmark()
    for step in (1, 3):
        api.result("Tiny", step, {"checkpoint": step})
    assert visit(api, "/sota/bench/place", value=2).all("ol")[0].texts(".detail") == ["checkpoint: 3", "checkpoint: 1"]


def test_a_regrouped_board_leads_to_a_table(demo):
    group = demo.board(INSTRUCTION, view="flat")["groups"][0]["id"]
    assert "Alternating RL" in visit(demo, f"/sota/{INSTRUCTION}", view="flat", group=group).follow("Table with").text


def test_a_note_that_results_mark_is_not_said_to_keep_them_apart(api):
    api.benchmark()
    api.result(config={"section": "Chat"}, note_settings=["section"])
    assert "section: note (as its results mark it)" in visit(api, "/sota/bench").text
