"""Small files in each tool's format. Keyword arguments replace parts of them."""

import io
import json

import yaml

from app.importers.zstd_zipfile import zipfile


def pwc_row(model="Net", metrics=None, **fields):
    return {"model_name": model, "metrics": metrics or {"Accuracy": "90.5"}, "paper_date": None, **fields}


def pwc_table(*rows, metrics=("Accuracy",), **fields):
    return {"dataset": "Digits", "sota": {"metrics": list(metrics), "rows": list(rows or [pwc_row()])}, **fields}


def pwc(*datasets, **fields):
    return [{"task": "Sorting", "datasets": list(datasets or [pwc_table()]), "subtasks": [], **fields}]


def lm_eval(model="org/a", shots=5, arguments="", task=None, config=None, scores=None, **fields):
    return {
        "results": {"sums": {"alias": "sums", **(scores or {"acc,none": 0.5, "acc_stderr,none": 0.05})}},
        "group_subtasks": {"sums": []},
        "configs": {"sums": {"doc_to_text": "Add up: {{terms}}", "test_split": "test", **(task or {})}},
        "versions": {"sums": 1.0},
        "n-shot": {"sums": shots},
        "higher_is_better": {"sums": {"acc": True}},
        "n-samples": {"sums": {"original": 100, "effective": 100}},
        "config": {"model": "hf", "model_args": f"pretrained={model},{arguments}", "limit": None, **(config or {})},
        **fields,
    }


def lm_eval_03(model="org/a", shots=5, **config):
    return {
        "results": {"sums": {"acc": 0.5, "acc_stderr": 0.05}},
        "versions": {"sums": 0},
        "config": {"model": "hf-causal", "model_args": f"pretrained={model}", "num_fewshot": shots, **config},
    }


def inspect_score(name="match", metrics=None, **fields):
    values = metrics or {"accuracy": 0.75, "stderr": 0.25}
    return {"name": name, "scorer": name, "metrics": {k: {"name": k, "value": v} for k, v in values.items()}, **fields}


def inspect(model="lab/a", scores=None, status="success", plan=None, results=None, **spec):
    return {
        "version": 2,
        "status": status,
        "eval": {
            "created": "2025-02-03T04:05:06+00:00",
            "task": "some_package/sums",
            "model": model,
            "dataset": {"samples": 4, "sample_ids": [1, 2, 3, 4]},
            **spec,
        },
        "plan": plan or {"steps": [{"solver": "generate", "params": {}}]},
        "results": {"total_samples": 4, "scores": scores or [inspect_score()], **(results or {})},
    }


def archive(header, compression=zipfile.ZIP_ZSTANDARD):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as zipped:
        zipped.writestr("_journal/start.json", "{}")
        if header:
            zipped.writestr("header.json", json.dumps(header))
    return file.getvalue()


def eee_result(name="Sums", score=0.5, dataset="Sums", metric=None, details=None, data=None, **fields):
    return {
        "evaluation_name": name,
        **({"source_data": {"dataset_name": dataset, **(data or {})}} if dataset else {}),
        "metric_config": {"lower_is_better": False, "min_score": 0, "max_score": 1, **(metric or {})},
        "score_details": {"score": score, **(details or {})},
        **fields,
    }


def eee(*results, model="org/a", **fields):
    return {
        "schema_version": "0.2.0",
        "evaluation_id": f"league/{model}/1700000000",
        "source_metadata": {"source_organization_name": "Some Lab", "evaluator_relationship": "third_party"},
        "model_info": {"name": model, "id": model},
        "evaluation_results": list(results or [eee_result()]),
        **fields,
    }


def card_result(*metrics, **dataset):
    return {
        "task": {"type": "sorting"},
        "dataset": {"name": "Sums", "type": "org/sums", **dataset},
        "metrics": list(metrics or [{"type": "accuracy", "value": 0.5}]),
    }


def card_index(*results, model="a"):
    return {"license": "mit", "model-index": [{"name": model, "results": list(results or [card_result()])}]}


def card(*results, model="a"):
    return as_card(card_index(*results, model=model))


def as_card(metadata):
    return f"---\n{yaml.safe_dump(metadata)}---\n# A model\n\n| Step | Loss |\n|---|---|\n| 1 | 0.3 |\n"


def eval_entry(value=61.5, task="hard", **fields):
    return {"dataset": {"id": "org/sums", "task_id": task}, "value": value, **fields}


def zipped(files):
    """A zip of these files. What is not text or bytes is written as JSON."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), written(content), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def written(content):
    return (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )


TIME = "2025-02-03T04-05-06.789"


def lm_eval_rows(scores, metric="acc", **fields):
    rows = (
        {"doc_id": id, "doc": {"q": "secret question"}, "doc_hash": f"{id:064}"[::-1], metric: score, **fields}
        for id, score in enumerate(scores)
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def lm_eval_folder(scores=(1, 0, 1, 1), model="org/a", time=TIME):
    sizes = {"n-samples": {"sums": {"original": len(scores), "effective": len(scores)}}}
    results = lm_eval(model, scores={"acc,none": sum(scores) / len(scores)}, **sizes)
    return {f"results_{time}.json": results, f"samples_sums_{time}.jsonl": lm_eval_rows(scores, filter="none")}


def lighteval(model="org/a", key="sums|5", general=None, loaded=None, task=None, results=None):
    return {
        "config_general": {
            "lighteval_sha": "?",
            "max_samples": None,
            "model_name": model,
            "model_config": {"model_name": model, "generation_parameters": {"temperature": 0}, **(loaded or {})},
            **(general or {}),
        },
        "results": results or {key: {"em": 0.5, "em_stderr": 0.05}},
        "config_tasks": {key: {"name": "sums", "hf_repo": "org/sums", "original_num_docs": -1, **(task or {})}},
    }


def helm_stat(name, mean, split="test", count=1, stddev=0, **fields):
    return {
        "name": {"name": name, "split": split, **fields},
        "count": count,
        "sum_squared": 0,
        "mean": mean,
        "stddev": stddev,
    }


def helm(model="org/a", scores=(1, 0, 1, 1), adapter=None, arguments=None, stats=None, **spec):
    return {
        "run_spec.json": {
            "name": f"sums:model={model}",
            "scenario_spec": {"class_name": "helm.Sums", "args": arguments or {}},
            "adapter_spec": {"method": "generation", "model": model, "max_train_instances": 5, **(adapter or {})},
            **spec,
        },
        "stats.json": stats
        or [helm_stat("exact_match", sum(scores) / len(scores)), helm_stat("num_instances", len(scores))],
        "per_instance_stats.json": [
            {"instance_id": f"id{id}", "train_trial_index": 0, "stats": [helm_stat("exact_match", score)]}
            for id, score in enumerate(scores)
        ],
    }


def mteb(scores=None, split="test", **fields):
    entry = {"accuracy": 0.5, "f1": 0.25, "main_score": 0.25, "hf_subset": "default", "languages": ["eng-Latn"]}
    return {
        "dataset_revision": "abc",
        "task_name": "Sums",
        "mteb_version": "2.0.0",
        "scores": {split: [entry | (scores or {})]},
        **fields,
    }
