"""The main paths in headless Chromium, against a real server."""

import pytest
from playwright.sync_api import expect

from tests.client import INSTRUCTION, REWARD
from tests.servers import Server, likewise

pytestmark = pytest.mark.xdist_group("browser")

BOARD = f"/sota/{INSTRUCTION}"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    with Server(f"sqlite:///{folder}/likewise.db", folder / "log", "--demo") as running:
        yield running


@pytest.fixture
def page(browser, server):
    """Fails its test on a breach of the content security policy, a failed request, or a request to another host."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((server.url, "data:")) or faults.append(sent.url))
        yield page
    assert faults == []


def test_a_reader_searches_ticks_two_results_and_compares_them(page):
    page.goto("/")
    page.get_by_role("searchbox").fill("instruction following on")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Health-domain instruction following on").click()
    page.get_by_label("Compare Scalarized RL, 76.2").check()
    page.get_by_label("Compare Alternating RL, 76.1").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("heading", name="Not comparable")).to_be_visible()
    page.get_by_role("link", name="head to head").click()
    expect(page.get_by_text("p = 0.125")).to_be_visible()


def test_a_reader_regroups_a_board_by_keyboard_and_places_a_number(page, server):
    page.goto(BOARD)
    page.get_by_text("Filter and regroup").press("Enter")
    page.get_by_label("Ignore Actor Model").press("Space")
    page.get_by_role("button", name="Apply").press("Enter")
    expect(page).to_have_url(f"{server.url}{BOARD}?ignore=Actor%20Model")
    expect(page.get_by_text("Not like for like", exact=True)).to_be_visible()
    page.get_by_role("link", name="Place my number").click()
    page.get_by_label("Your Score").fill("76.15")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="It would rank 3 of 9")).to_be_visible()


def test_a_curator_uploads_regroups_and_accepts_a_correction(page, server):
    page.goto("/sign-in?next=/curate/upload")
    token = likewise(server.database_url, "token", "create", "curator", "--role", "curator").stdout.strip()
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    table = b"method,dataset,backbone,accuracy\nA,Bench,small,61.5\nB,Bench,large,60.5\n"
    page.locator("[type=file]").set_input_files({"name": "scores.csv", "mimeType": "text/csv", "buffer": table})
    assert page.evaluate("document.cookie") == ""
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(page.get_by_text("Imported scores.csv: 2 new results.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("2 new results")).to_be_visible()
    page.get_by_role("link", name="Bench", exact=True).click()

    page.get_by_role("link", name="Roles and directions").click()
    page.get_by_label("backbone").select_option("method")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="With these changes: 1 group")).to_be_in_viewport()
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="B", exact=True).click()
    page.get_by_label("What is wrong").fill("It was mistyped.")
    page.get_by_text("Give the right values").click()
    page.get_by_label("accuracy", exact=True).fill("65.5")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    page.goto("/curate/corrections")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.goto("/sota/bench")
    expect(page.locator(".value")).to_have_text(["65.5", "61.5"])


def test_a_slow_double_click_on_accept_accepts_one_suggestion(page, server):
    token = likewise(server.database_url, "token", "create", "hasty", "--role", "curator").stdout.strip()
    with server.client() as api:
        api.headers["Authorization"] = f"Bearer {token}"
        for result in api.get("/results", params={"page_size": 2}).json()["items"]:
            api.post(f"/results/{result['id']}/suggestions", json={"reason": "See the paper."})
        page.goto("/sign-in?next=/curate/corrections")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        button = page.get_by_role("button", name="Accept").first.bounding_box()
        page.mouse.click(button["x"] + 5, button["y"] + 5)
        expect(page.get_by_text("The suggestion is accepted.")).to_be_visible()
        page.mouse.click(button["x"] + 5, button["y"] + 5)
        page.go_back()
        page.wait_for_load_state()
        assert api.get("/suggestions").json()["page"]["total"] == 1


def test_a_reader_builds_a_table_on_a_phone_and_its_names_and_headings_stay_in_view(page):
    page.set_viewport_size({"width": 375, "height": 360})
    page.goto("/suites/healthbench-variants")
    page.get_by_role("link", name="Open as a table").click()
    page.get_by_role("link", name="Remove: HealthBench Hard").click()
    page.get_by_placeholder("Add a benchmark or method").fill("healthbench hard")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="+ HealthBench Hard: Adjusted score").click()
    table = page.get_by_role("region", name="The table")
    table.get_by_role("link", name="HealthBench Consensus").click()
    expect(table.get_by_role("rowheader").first).to_contain_text("gpt-5.4")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    shades = table.locator("td:nth-child(4)").evaluate_all("all => all.map(td => getComputedStyle(td).backgroundColor)")
    assert shades[0] != shades[1] == shades[2] != shades[-1]

    table.scroll_into_view_if_needed()
    corner = table.get_by_role("columnheader").first.bounding_box()
    assert min(table.evaluate("frame => (frame.scrollTo(999, 999), [frame.scrollLeft, frame.scrollTop])")) > 0
    assert table.get_by_role("rowheader").last.bounding_box()["x"] == corner["x"]
    assert table.get_by_role("columnheader").last.bounding_box()["y"] == corner["y"]

    table.get_by_role("link", name="Switch group").click()
    page.get_by_role("link", name="Use this group").last.click()
    expect(table.get_by_role("rowheader", name="Claude Opus 5.5")).to_be_attached()


def test_pages_fit_a_phone_in_the_dark(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    contest = f"{BOARD}/head-to-head?a=alternating-rl&b=scalarized-rl"
    for address in ("/", f"/sota/{REWARD}", "/sota/healthbench", contest, f"{BOARD}/standings", "/methods/o3"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 340, address
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 26)")


def test_the_api_documentation_still_runs(page):
    page.goto("/docs")
    expect(page.get_by_text("/sota/{slug}", exact=True)).to_be_visible(timeout=30_000)
