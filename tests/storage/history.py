"""A small invented registry that has a row in every table."""

import json

from tests.client import SCORE, body, ok
from tests.harness import finish, graded, scored, send, start

AWKWARD = 'Ünï\u2028"quoted" \\ \\u0000 \U0001f600\ttab\r\nline'
# Sent without an id, so its id is derived from its content.
FIRST = body("Model A", 61.5, {"backbone": "Small", "shots": 5}, paper_id="paper-one", date="2026-06")


def write_history(api):
    """Writes through a curator's client, and gives the ids that were made up on the way."""
    api.benchmark(task="Question answering", slug="bench", metrics=[SCORE, {"name": "Cost", "unit": "CURRENCY"}])
    ok(api.post("/papers", json={"id": "paper-one", "title": "An invented paper"}))
    ok(api.post("/results", json=FIRST))
    api.result("Model B", 46, FIRST["config"], id="corrected", uncertainty={"Score": {"stderr": 0.9}})
    api.result("Model C", 99, FIRST["config"], id="retracted")
    api.result("Modèle D", 1e-300, {"prompt": AWKWARD, "seed": 2**53}, id="awkward", notes=AWKWARD)
    ok(api.patch("/results/corrected", json={"values": {"Score": 64}, "reason": "The digits were swapped."}))
    ok(api.post("/results/retracted/retract", json={"reason": "It was trained on the test set."}))
    suggestion = ok(api.post("/results/corrected/suggestions", json={"values": {"Score": 65}, "reason": "Rounded."}))
    line = json.dumps({"type": "result", **body("Model E", 30, {"backbone": "Large"}, id="imported")})
    imported = ok(api.upload(line.encode(), "results.jsonl"))
    grades = [graded("p1", (1, True), (2, False, ["axis:accuracy"]), response="Yes."), graded("p2", (5, True))]
    run = finish(api, grades, method="Model F", config={"grader": "Judge"}, evaluation="study")
    ok(send(api, open_run := start(api, 3, method="Model G"), scored(0.25)))
    study = {"benchmark": "bench", "grader": "Judge", "scope": "all", "statistic": "macro-F1", "value": 0.5}
    dispute = {"example_id": "p1", "criterion_id": "c1", "reason": "ambiguous_wording", "behaviour": "completeness"}
    ok(api.post("/studies", json=study))
    ok(api.post("/disputes", json=dispute | {"run_id": run["id"]}))
    _meet_across_boards(api)
    return {"run": run["id"], "open_run": open_run, "import": imported["id"], "suggestion": suggestion["id"]}


def _meet_across_boards(api):
    """Per-example scores, a file that two owners sent, a merge, a dismissed match, a suite and its snapshot."""
    scores = "model,example_id,score\n" + "".join(
        f"{model},q{n},{int(n < right)}\n" for model, right in (("Alder 7B", 3), ("Birch 2", 1)) for n in range(4)
    )
    for sender in (None, api.signed("contributor", "other")):
        ok(api.upload(scores.encode(), "quiz.csv", sender, benchmark="Quiz", direction="higher"))
    for spelling in ("Alder (7B)", "Birch2"):
        api.result(spelling, benchmark="quiz", values={"score": 0.5}, evaluator="Another lab")
    alder, birch = ok(api.get("/matches", params={"kind": "method", "confidence": "sure"}))["items"]
    ok(api.post("/matches/apply", json={"ids": [alder["id"]]}))
    ok(api.post(f"/matches/{birch['id']}/dismiss"))
    ok(api.post("/suites", json={"title": "Both", "column": ["bench", "quiz"]}))
    for path in ("/suites/both", "/sota/bench"):
        ok(api.post("/snapshots", json={"path": path}))
