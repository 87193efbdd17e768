"""Home, search, the pages of names, and errors."""

from tests.client import INSTRUCTION, ok
from tests.web.reading import BROWSER, visit


def test_home_shows_the_demo_case_where_a_flat_table_misleads(demo):
    (example,) = visit(demo, "/").texts(".example")
    assert "Scalarized RL (76.2) stands above Alternating RL (76.1)" in example
    assert "differ in Actor Model. Like for like, Alternating RL wins 4 of 4" in example


def test_home_finds_its_example_in_any_registry_and_follows_writes(api):
    assert "This registry is empty" in visit(api, "/").text
    api.benchmark()
    for method, score, shots in (("New", 90, 5), ("Old", 80, 5)):
        api.result(method, score, {"shots": shots})
    assert not visit(api, "/").all(".example")
    api.result("New", 70, {"shots": 0})
    assert "Old (80) stands above New (70)" in visit(api, "/").text


def test_search_leads_to_a_method_and_its_results(demo):
    hits = visit(demo, "/").submit("Search", {"q": "alternating"})
    method = hits.follow("Alternating RL")
    assert "4 results on 1 benchmark" in method.text
    assert method.texts(".value") + method.texts(".rank") == ["57.6%", "1 of 2"]
    assert "Actor Model: Qwen3-1.7B" in method.text
    assert "78.8" in method.follow("3 more").text
    assert "Nothing found for “zzz”" in hits.submit("Search", {"q": "zzz"}).text
    assert hits.submit("Search", {"q": " "}).address == "/search"


def test_a_profile_marks_a_rank_whose_protocol_is_unverified(api):
    api.benchmark()
    api.result("A", 60, evaluator="One lab")
    api.result("B", 70, evaluator="Another")
    assert visit(api, "/methods/a").texts(".rank") == ["2 of 2†"]


def test_a_method_without_results_leads_to_those_that_were_retracted(api):
    api.benchmark()
    ok(api.post(f"/results/{api.result('A', 60)}/retract", json={"reason": "Wrong."}))
    listed = visit(api, "/methods/a").follow("retracted")
    assert listed.texts(".badge") == ["Retracted"]
    assert listed.follow("Active").texts("h2") == ["0 results"]


def test_a_paper_without_a_title_is_called_by_its_address(api):
    ok(api.post("/papers", json={"url": "https://example.org/quiz.pdf"}))
    assert visit(api, "/papers").follow("example.org/quiz.pdf").texts("h1") == ["example.org/quiz.pdf"]


def test_a_dataset_lists_its_boards_with_their_splits(demo):
    page = visit(demo, "/datasets/healthbench")
    assert "cannot be set against" in page.text
    counted = demo.get("/datasets?q=healthbench").json()["items"][0]
    assert (counted["slug"], page.texts(".lede")) == ("healthbench", [f"{counted['benchmarks']} benchmarks."])
    assert page.href("HealthBench Hard") == "/sota/healthbench-hard"


def test_errors_are_pages_that_offer_a_way_on(demo):
    page = visit(demo, f"/sota/{INSTRUCTION}", 404, metric="Speed")
    assert "'Time/step (s)'" in page.text
    assert page.href("Open the board") == f"/sota/{INSTRUCTION}"
    assert visit(demo, "/sota/reward", 404).follow("Search for").texts(".entries")
    assert "“Ignor” is not something" in visit(demo, f"/sota/{INSTRUCTION}", 422, ignor="Actor Model").text
    assert "Nothing is here" in visit(demo, "/nowhere", 404).text
    assert "POST" not in visit(demo, "/sign-out", 405).text


def test_a_link_that_another_site_has_tagged_still_opens(api):
    assert visit(api, "/benchmarks", utm_source="newsletter").address == "/benchmarks"


def test_pages_stay_out_of_the_api_and_its_documentation(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    assert not [path for path in paths if path.startswith(("/curate", "/sign", "/suggest/"))]
    assert not [path for path in paths if path.startswith("/sota") and path.endswith(".svg")]
    assert "content-security-policy" not in api.get("/docs", headers=BROWSER).headers
    assert api.get("/static/docs/swagger-ui.css").status_code == 200
