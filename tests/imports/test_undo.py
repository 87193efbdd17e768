from tests.client import SCORE, body, lines, ok, refused, standings


def undo(api, report, **request):
    return ok(api.post(f"/imports/{report['id']}/undo", **request))


def test_undo_retracts_and_reverts_but_spares_what_was_edited(api):
    api.benchmark()
    api.result("Old", 1, id="old")
    file = lines(body("Old", 2, id="old"), body("New", 3), body("Edited", 4, id="edited"))
    report = ok(api.upload(file, on_conflict="update"))
    ok(api.patch("/results/edited", json={"values": {"Score": 5}, "reason": "Checked."}))

    undone = undo(api, report)
    assert (undone["retracted"], undone["reverted"], undone["skipped"][0]["where"]) == (1, 1, "result edited")
    assert standings(api.board()) == [[(1, "Edited", 5), (2, "Old", 1)]]
    assert undo(api, report)["retracted"] == 0
    assert ok(api.get(f"/imports/{report['id']}"))["undone_at"]

    again = ok(api.upload(file, on_conflict="update"))
    assert (again["created"], again["updated"], again["unchanged"]) == (1, 1, 1)
    assert standings(api.board()) == [[(1, "Edited", 5), (2, "New", 3), (3, "Old", 2)]]
    assert undo(api, again)["retracted"] == 1


def test_imports_are_undone_in_reverse(api):
    api.benchmark(metrics=[SCORE, {"name": "Cost"}])
    first = ok(api.upload(lines(body(id="a"))))
    second = ok(api.upload(lines(body(id="a", values={"Cost": 1}))))
    assert undo(api, second)["reverted"] == 1
    assert ok(api.get("/results/a"))["values"] == {"Score": 50}
    assert undo(api, first)["retracted"] == 1


def test_a_result_retracted_on_purpose_does_not_come_back_with_its_file(api):
    api.benchmark()
    undo(api, ok(api.upload(file := lines(body(id="a")))))
    ok(api.post("/results/a/retract", json={"reason": "Wrong."}))
    assert ok(api.upload(file))["unchanged"] == 1


def test_undo_puts_back_roles_and_papers(api):
    api.benchmark()
    api.result(config={"lr": 1}, paper_id="p")
    declared = {"type": "benchmark", "dataset": "Bench", "metrics": [SCORE]}
    report = ok(api.upload(lines(declared, {"type": "paper", "id": "p", "title": "T"}, body("B")), role="lr=note"))
    assert len(api.board()["groups"]) == 1
    assert undo(api, report)["skipped"] == []
    assert (ok(api.get("/benchmarks/bench"))["roles"], ok(api.get("/papers/p"))["title"]) == ({}, None)


def test_only_its_owner_or_a_curator_undoes_an_import(api):
    api.benchmark()
    report = ok(api.upload(lines(body()), headers=api.signed("contributor", "lab")))
    refused(api.post(f"/imports/{report['id']}/undo", headers=api.signed("contributor", "other")), 403)
    assert undo(api, report, headers=api.signed("contributor", "lab"))["retracted"] == 1


def test_an_undone_result_is_not_anothers_to_overwrite(api):
    api.benchmark()
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    undo(api, ok(api.upload(lines(body(id="hers")), headers=ana)))
    refused(api.post("/results", json=body("B", id="hers"), headers=ben), 403, "ana")
    assert ok(api.post("/results", json=body("B", id="hers"), headers=ana))["outcome"] == "created"
