from tests.client import ok
from tests.suites.quizzes import board, two_quizzes
from tests.web.reading import sign_in, visit

BOTH = "/table?column=quiz&column=exam"


def rows(page):
    [grid] = page.all(".matrix")
    return [(row.texts("a")[0], *row.texts("td")) for row in grid.all("tbody")[0].all("tr")]


def heading(page, name):
    return visit(page.api, next(link["href"] for link in page.all("a.sorts") if name in link.text))


def test_a_table_is_put_together_by_searching_sorting_and_switching_a_group(api):
    two_quizzes(api)
    page = visit(api, "/table").submit("Find", {"q": "quiz"}).follow("Quiz: Score")
    page = page.submit("Find", {"q": "exa"}).follow("Exam: Score").follow("Close these")
    assert rows(page) == [("cedar", "80.0", "–None"), ("alder", "70.5", "40.00"), ("birch", "60.0", "55.25")]
    assert page.texts("td.shade-5") == ["80.0", "55.25"]
    page = heading(page, "Exam")
    assert [row[0] for row in rows(page)] == ["birch", "alder", "cedar"]
    assert [row[0] for row in rows(heading(page, "Exam"))] == ["alder", "birch", "cedar"]
    page = page.follow("Use this group")
    assert rows(visit(api, page.address))[0] == ("cedar", "80.0", "99")
    page = page.follow("Remove: Exam").submit("Find", {"q": "bir"}).follow("+ birch")
    assert rows(page) == [("birch", "60")]


def test_a_board_and_a_method_lead_to_a_table_and_a_board_and_a_suite_can_be_cited(api):
    two_quizzes(api)
    exam = visit(api, "/sota/exam?where=shots:5")
    assert rows(exam.follow("Table with other benchmarks")) == [("cedar", "99")]
    assert rows(visit(api, "/methods/birch").follow("in a table")) == [("birch", "55.25", "60")]
    ok(api.post("/suites", json={"title": "Ours", "column": ["quiz"]}))
    sign_in(api, "contributor")
    assert visit(api, exam.address).submit("Cite").standings() == exam.standings()
    assert visit(api, "/suites/ours").submit("Cite").texts("h1") == ["Ours"]


def test_a_family_of_benchmarks_is_added_in_one_step_and_a_checkpoint_can_be_the_baseline(api):
    for name in ("quiz_art", "quiz_law"):
        board(api, name, ("alder", 1, {"checkpoint": "early"}), ("alder", 1500, {"checkpoint": "late"}))
    page = visit(api, "/table", q="quiz").follow("quiz…: Score").follow("Use as baseline: alder (early)")
    assert rows(page)[0] == ("alder", "1,500 (+1,499)", "1,500 (+1,499)", "2/0/0")
    assert rows(page.submit("Apply", {"where": "checkpoint:early"})) == [("alder", "1", "1", "baseline")]


def test_a_mistyped_name_leaves_the_rest_of_the_table_and_a_way_to_remove_it(api):
    two_quizzes(api)
    page = visit(api, "/table?column=quiz&column=exma", 404)
    assert "Exam" in page.texts(".alert")[0]
    assert len(rows(page)) == len(rows(page.follow("Remove: exma"))) == 3


def test_a_table_is_saved_as_a_suite_which_its_owner_can_change(api):
    two_quizzes(api)
    assert "Sign in to save it" in visit(api, BOTH).text
    sign_in(api, "contributor")
    page = visit(api, f"{BOTH}&average=true").submit("Save the suite", {"title": "<Ours>"})
    assert (page.address, page.texts("h1")) == ("/suites/ours", ["<Ours>"])
    assert visit(api, "/").href("<Ours>") == "/suites/ours"
    page = page.submit("Save", {"weight:exam:Score": "3"})
    assert rows(page)[0] == ("birch", "56.44", "60.0", "55.25")
    page = page.follow("Change rows").follow("Remove: Quiz").submit("Save to the suite")
    assert rows(page)[0] == ("birch", "55.25", "55.25")


def test_cite_freezes_a_table_and_the_snapshot_says_at_the_top_what_has_changed(api):
    ids = two_quizzes(api)
    assert "None has been made" in visit(api, BOTH).follow("Cite").text
    sign_in(api, "contributor")
    frozen = visit(api, f"{BOTH}&page=1").submit("Cite")
    assert (frozen.texts("pre")[0][:15], frozen.texts(".alert")) == ("@misc{likewise-", [])
    api.cookies.clear()
    assert visit(api, BOTH).follow("Cite").address == frozen.address

    ok(api.post(f"/results/{ids[2]}/retract", json={"reason": "It leaked."}))
    page = visit(api, frozen.address)
    assert page.all("main")[0].text.startswith("Results have changed since this snapshot was made: 1 retracted")
    assert rows(page) == rows(frozen)
    assert "It leaked." in page.follow("See what has changed").text
    assert visit(api, BOTH).follow("Cite").href("Results on Quiz") == frozen.address


def test_the_snapshot_of_a_long_board_is_shown_in_pages(api):
    board(api, "Quiz", *((f"model {n}", n / 2) for n in range(102)))
    made = ok(api.post("/snapshots", json={"path": "/sota/quiz"}))
    last = visit(api, "/snapshots").follow("Quiz: Score").follow("Next")
    assert last.address == f"/snapshots/{made['id']}?page=2"
    assert [method for _, method, _ in last.standings()[0]] == ["model 1", "model 0"]
