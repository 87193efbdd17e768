"""A HELM run folder: one result for each split, from the statistics of its unperturbed instances."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import NonNegativeInt

from app.domain.errors import Invalid, TooLarge
from app.domain.runs.example_scores import ExampleScores
from app.domain.terms import Direction, Role, Unit
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.source import Source
from app.importers.tools.arguments import check_repetition
from app.importers.tools.folders import HELM_EXAMPLES, HELM_SPEC, HELM_STATS
from app.importers.tools.helm_spec import RunSpec
from app.importers.tools.score_budget import ScoreBudget
from app.importers.tools.shapes import Shape, listed, part, whole
from app.importers.tools.values import Values, number_of
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_BOOKKEEPING = re.compile(
    r"(?:num|training|inference|finish_reason|platt)_(?!ece).*|batch_size|prompt_truncated|max_prob|logprob"
)
# HELM computes these for every run, but they mean something only where the model's task is to predict the text.
_OF_LANGUAGE_MODELING = ("bits_per_byte", "perplexity", "logprob_per_byte")
_FRACTIONS = re.compile(
    r"(?:\w+_)?(?:exact_match|accuracy|f1|correctness)(?:@[0-9]+)?|f1_score|rouge_[12l]|bleu_[14]|math_equiv\w*"
    r"|exact_match_indicator|final_number_exact_match|ifeval_strict_accuracy|pass|code_eval_acc"
)
# The statistic that HELM's leaderboards lead with, where a scenario has it beside an exact match.
_LEADING = ("bits_per_byte", "chain_of_thought_correctness", "final_number_exact_match", "f1_score", "rouge_2")
_STATS_FILE = re.compile(r'\[\s*\{\s*"(?:name"\s*:\s*\{\s*"name|instance_id)"')

# A split and its sub-split.
_Split = tuple[str, str]
# For a split and a statistic: each instance's id, its trial and its value.
_Instances = dict[tuple[_Split, str], list[tuple[str, int, float]]]


class _Name(Shape):
    name: str
    split: str = ""
    sub_split: str = ""
    perturbation: Any = None


class _Stat(Shape):
    name: _Name
    # How many trials it is over, not how many instances.
    count: NonNegativeInt = 0
    mean: Any = None
    stddev: Any = None


def _recognises(source: Source) -> bool:
    head, keys = source.head_text, source.head_keys
    if head.startswith("["):
        return bool(_STATS_FILE.match(head)) and "sum_squared" in keys
    return head.startswith("{") and {"scenario_spec", "adapter_spec"} <= keys


def _read(source: Source, _: ImportOptions) -> Iterator[Reading]:
    if HELM_STATS not in source.beside:
        message = (
            f"A HELM run is read from its folder, with both {HELM_SPEC} and {HELM_STATS}. "
            "Import the folder, or send a zip of it"
        )
        raise Invalid.at(message=message, code="nothing_to_import")
    spec = whole(RunSpec, source.json, "a HELM run_spec.json")
    with source.beside[HELM_STATS]() as file:
        raws = listed(file.json)
    splits: defaultdict[_Split, dict[str, _Stat]] = defaultdict(dict)
    for number, raw in enumerate(raws, start=1):
        stat = part(_Stat, raw, f"{HELM_STATS}, entry {number}")
        if isinstance(stat, Skipped):
            yield stat
        elif stat.name.perturbation is None:
            splits[stat.name.split, stat.name.sub_split][stat.name.name] = stat
    check_repetition(spec, len(splits))
    reason = "Counts, timings and other bookkeeping are not stored, nor are the statistics of perturbed instances."
    yield Skipped(where=HELM_STATS, reason=reason)
    instances = _instances(source) if HELM_EXAMPLES in source.beside else None
    counts = {split: _mean(stats, "num_instances") for split, stats in splits.items()}
    # Where sub-splits are counted, the split may be counted too.
    total = sum(n or 0 for (split, sub), n in counts.items() if not sub or not counts.get((split, "")))
    limited = spec.was_limited(total)
    for split in sorted(splits, key=lambda split: (split[0] != "test", split)):
        yield from _result(spec, split, splits[split], instances, limited=limited)


def _mean(stats: dict[str, _Stat], name: str) -> float | None:
    return number_of(stats[name].mean) if name in stats else None


def _result(
    spec: RunSpec, split: _Split, stats: dict[str, _Stat], instances: _Instances | str | None, *, limited: bool
) -> Iterator[Reading]:
    values = Values(f"split {quoted(' '.join(filter(None, split)))}")
    examples = max(round(_mean(stats, "num_instances") or 0), 0) or None
    names = [name for name in stats if not _BOOKKEEPING.fullmatch(name) and stats[name].mean is not None]
    if spec.adapter_spec.method != "language_modeling":
        names = [name for name in names if name not in _OF_LANGUAGE_MODELING]
    measures = []
    for name in sorted(names, key=lambda name: (*_LEADING, name).index(name)):
        if measure := _measure(stats[name], examples, values):
            if instances is not None:
                found = instances if isinstance(instances, str) else _scores(instances.get((split, name), []), examples)
                measure = values.with_examples(measure, found)
            measures.append(measure)
    yield from values.skipped
    if not measures:
        return
    settings = spec.settings(*split, subset=examples or spec.adapter_spec.max_eval_instances if limited else None)
    shots = _mean(stats, "num_train_instances")
    # HELM drops examples that do not fit a model's context.
    fewer = shots is not None and shots < spec.adapter_spec.max_train_instances
    settings.add(Role.NOTE, {"mean examples in context": shots if fewer else None})
    yield Finding(
        values.where,
        spec.scenario,
        spec.adapter_spec.model or None,
        measures,
        list(settings),
        withheld=settings.withheld,
        examples=examples,
    )


def _measure(stat: _Stat, examples: int | None, values: Values) -> Measure | None:
    if (measure := values.measure(stat.name.name, stat.mean)) is None:
        return None
    spread: dict[str, float] = {"examples": examples} if examples else {}
    if stat.count > 1 and (deviation := number_of(stat.stddev)) is not None:
        # HELM divides by the number of trials, and a sample deviation by one less.
        spread |= {"run_sd": deviation * math.sqrt(stat.count / (stat.count - 1)), "runs": stat.count}
    if _FRACTIONS.fullmatch(stat.name.name):
        measure = replace(measure, unit=measure.unit or Unit.FRACTION, direction=Direction.HIGHER)
    return replace(measure, uncertainty=spread)


def _instances(source: Source) -> _Instances | str:
    """The unperturbed instances' values, or the reason that the file cannot be used."""
    try:
        with source.beside[HELM_EXAMPLES]() as file:
            return _gathered(file)
    except (Invalid, TooLarge) as error:
        return f"{HELM_EXAMPLES} cannot be read: {error.detail}"


def _gathered(file: Source) -> _Instances:
    found: _Instances = defaultdict(list)
    budget = ScoreBudget(file)
    for entry in file.json_items():
        if not isinstance(entry, dict) or entry.get("perturbation") or "instance_id" not in entry:
            budget.count_row(0)
            continue
        trial = entry["train_trial_index"] if isinstance(entry.get("train_trial_index"), int) else 0
        id = str(entry["instance_id"])
        budget.count_row(len(stats := listed(entry.get("stats"))), id)
        for stat in stats:
            name = stat.get("name") if isinstance(stat, dict) else None
            if (
                isinstance(name, dict)
                and not name.get("perturbation")
                and (mean := number_of(stat.get("mean"))) is not None
            ):
                split = str(name.get("split") or ""), str(name.get("sub_split") or "")
                found[split, str(name.get("name"))].append((id, trial + 1, mean))
    return found


def _scores(rows: list[tuple[str, int, float]], examples: int | None) -> ExampleScores | str:
    if not rows:
        return "The figure is not a mean of the instances' scores."
    ids, trials, scores = zip(*rows, strict=True)
    if examples and len(set(ids)) != examples:
        return f"{HELM_EXAMPLES} holds {len(set(ids)):,} instances, and the figure is over {examples:,}."
    return ExampleScores(ids, scores, repeats=trials if max(trials) > 1 else ())


FORMAT = Format("helm", _recognises, _read)
