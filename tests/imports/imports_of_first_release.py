"""The requests behind `imports_of_first_release.jsonl.gz`, which is a dump by version 0.1.0 after receiving them."""

from tests.client import ok

_TRACKER = "run_id,params.max_depth,metrics.val_auc,tags.mlflow.runName\nab12cd,2,0.71,{}\nef34ab,4,0.93,{}\n"
# By file name: its text and its options. The comments say how 0.1.0 misread it.
FILES = {
    "plain.csv": ("Model,Accuracy\nAlder,61\nBirch,62\n", {"benchmark": "Plain"}),
    # The run that failed was a result.
    "failed.csv": ("Model,Status,Accuracy\nAlder,FINISHED,71\nBirch,FAILED,72\n", {"benchmark": "Failed"}),
    # The shots were part of the metric's name.
    "shots.md": (
        "| Benchmark | Alder | Birch |\n|---|---|---|\n| Shots (3-shot F1) | 81 | 82 |\n",
        {"columns_are": "methods"},
    ),
    # The setting was text.
    "set.csv": ("Model,Accuracy\nAlder,51\n", {"benchmark": "Set", "set": "temperature=0.0"}),
    # The runs' ids were the methods, and the parameter a metric.
    "tracker.csv": (_TRACKER.format("alder", "birch"), {"benchmark": "Tracker"}),
    "corrected.csv": (_TRACKER.format("cedar", "elm"), {"benchmark": "Corrected"}),
}


def import_file(api, name, headers):
    content, options = FILES[name]
    return ok(api.upload(content, name, headers, **options))


def send_all(api):
    ana = api.signed("contributor", "ana")
    for name in FILES:
        import_file(api, name, ana)
    first = ok(api.get("/results?benchmark=corrected"))["items"][0]
    ok(api.patch(f"/results/{first['id']}", json={"values": {"metrics.val_auc": 0.17}, "reason": "A typo."}))
