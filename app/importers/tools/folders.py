"""Which files of a folder make up one run, going by their names."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from app.importers.source import Source

HELM_SPEC, HELM_STATS, HELM_EXAMPLES = "run_spec.json", "stats.json", "per_instance_stats.json"
MTEB_MODEL = "model_meta.json"
_TIME = r"(?P<time>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9.-]+[0-9])"
LM_EVAL_SAMPLES = re.compile(rf"samples_(?P<task>.+)_{_TIME}\.jsonl?(?:\.gz)?")
_LM_EVAL_RESULTS = re.compile(rf"(?!samples_).+_{_TIME}\.json(?:\.gz)?")

# What the tools write beside their results. These hold questions, answers or copies of the results.
_HELM_OTHERS = {
    "scenario.json", "scenario_state.json", "instances.json", "display_predictions.json", "display_requests.json",
}  # fmt: skip
_MTEB_OTHERS = ("run_settings.jsonl", "_predictions.json")
_INSPECT_LISTINGS = {"logs.json", "listing.json", "eval-set.json"}
_INSPECT_LOG = re.compile(r".*\.eval|[0-9]{4}-[0-9]{2}-[0-9]{2}T.*\.json")
_MTEB_REVISION = re.compile(r"[0-9a-f]{40}|no_revision_available|external")
_MTEB_TASK = re.compile(
    r'"(?:mteb_version|mteb_dataset_name)"\s*:|"hf_subset"\s*:\s*"[^"]*"\s*,\s*"languages"|"scores_per_experiment"\s*:'
    r'|\A\{\s*"(?:test|dev|validation)"\s*:\s*\{(?:\s*"[^"]*"\s*:\s*\{)?[^{}]*"(?:cos_sim|evaluation_time|main_score)"'
)


def is_hidden(parts: Iterable[str]) -> bool:
    return any(part == "__MACOSX" or (part.startswith(".") and part not in (".", ".eval_results")) for part in parts)


def holds_examples(name: str) -> bool:
    return name == HELM_EXAMPLES or bool(LM_EVAL_SAMPLES.fullmatch(name))


def runs_in(names: Collection[str]) -> dict[str, list[str]]:
    """The files of one folder that are to be imported, each with the files that are read along with it."""
    runs: dict[str, list[str]] = {name: [] for name in sorted(names)}
    passed_over: set[str] = set()
    if HELM_SPEC in runs:
        runs[HELM_SPEC] = [name for name in (HELM_STATS, HELM_EXAMPLES) if name in runs]
        passed_over |= _HELM_OTHERS
    if any(map(_INSPECT_LOG.fullmatch, runs)):
        passed_over |= _INSPECT_LISTINGS
    if MTEB_MODEL in runs:
        passed_over |= {name for name in runs if name.endswith(_MTEB_OTHERS)}
    results = {found["time"]: name for name in runs if (found := _LM_EVAL_RESULTS.fullmatch(name))}
    for name, parts in runs.items():
        if (samples := LM_EVAL_SAMPLES.fullmatch(name)) and samples["time"] in results:
            runs[results[samples["time"]]].append(name)
        elif MTEB_MODEL in runs and name != MTEB_MODEL and name.endswith(".json"):
            parts.append(MTEB_MODEL)
    passed_over |= {part for parts in runs.values() for part in parts}
    return {name: parts for name, parts in runs.items() if name not in passed_over}


def is_mteb_task(source: Source) -> bool:
    # A table of MTEB's scores may have its keys as columns, but is a list or JSON Lines.
    head = source.head_text
    return head.startswith("{") and bool(_MTEB_TASK.search(head)) and "}\n{" not in head


def mteb_folders(task: PurePosixPath) -> tuple[str, ...]:
    """The folders from the model's down to a task file: `org__model/revision`, and perhaps `experiments/name`."""
    folders = task.parent.parts
    depth = 2 if folders[-2:-1] == ("experiments",) and len(folders) > 3 else 0
    above = folders[: len(folders) - depth]
    if len(above) > 1 and ("__" in above[-2] or _MTEB_REVISION.fullmatch(above[-1])) and "__" not in above[-1]:
        return folders[-2 - depth :]
    return folders[-1:] if folders and "__" in folders[-1] else ()
