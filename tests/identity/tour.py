def tour(call):
    call("create_benchmark", sent={"json": {"dataset": "Quiz", "metrics": [{"name": "Accuracy"}, {"name": "EM"}]}})
    for method in ("Alder 7B", "Alder (7B)", "Birch 2", "Birch2"):
        call("create_result", sent={"json": {"benchmark": "quiz", "method": method, "values": {"Accuracy": 50}}})
    alder, birch = call("list_matches", kind="method", confidence="sure", page_size=2)["items"]
    call("dismiss_match", birch["id"])
    id = call("apply_matches", sent={"json": {"ids": [alder["id"]]}})["id"]
    call("create_merge", sent={"json": {"kind": "metric", "name": "EM", "into": "Accuracy", "benchmark": "quiz"}})
    call("list_merges", page_size=1)
    call("get_merge", id)
    call("undo_merge", id)
