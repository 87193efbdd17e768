"""The score of each document, from the `samples_<task>_<time>.jsonl` files of lm-evaluation-harness."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.domain.errors import Invalid
from app.domain.runs.example_scores import ExampleScores
from app.importers.findings import Format
from app.importers.source import Source
from app.importers.tools.folders import LM_EVAL_SAMPLES
from app.importers.tools.lm_eval_run import Run
from app.importers.tools.score_budget import ScoreBudget
from app.importers.tools.shapes import listed
from app.schemas.fields import LARGEST

_HASH_LENGTH = 16
_ROW_KEYS = {"doc_id", "doc", "resps", "filtered_resps", "doc_hash"}


@dataclass
class _Column:
    ids: list[str] = field(default_factory=list)
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    hashes: list[str] = field(default_factory=list)
    # Some row has a pair or a list where a score would be.
    compound: bool = False


class Samples:
    """The per-example scores of a run. Each task's file is streamed once, when its scores are first asked for."""

    def __init__(self, run: Run, source: Source) -> None:
        self._run, self._source = run, source
        self._files = {found["task"]: name for name in source.beside if (found := LM_EVAL_SAMPLES.fullmatch(name))}
        self._read: dict[str, dict[str, _Column] | str] = {}
        self._budget = ScoreBudget(source)

    def cover(self, leaves: Iterable[str]) -> bool:
        return all(leaf in self._files or self._run.samples.get(leaf) for leaf in leaves)

    def scores(self, leaves: Sequence[str], key: str, *, pooled: bool) -> ExampleScores | str:
        """The scores behind `metric,filter`, or the reason that there are none. A group's ids start with their task."""
        found = _Column()
        for leaf in leaves:
            column = self._column(leaf, key)
            if isinstance(column, str):
                return column
            found.ids += [f"{leaf}/{id}" for id in column.ids] if pooled else column.ids
            found.scores += column.scores
            found.hashes += column.hashes
        self._budget.count(len(found.ids))
        return ExampleScores(found.ids, found.scores, found.hashes if all(found.hashes) else ())

    def _column(self, task: str, key: str) -> _Column | str:
        if task not in self._read:
            self._read[task] = self._columns(task)
        columns = self._read[task]
        if isinstance(columns, str):
            return columns
        metric, _, filter = key.partition(",")
        column, expected = columns.get(f"{metric},{filter or 'none'}", _Column()), self._run.sizes([task])[1]
        if column.compound or self._run.task(task).is_no_mean(metric):
            return "The figure is not a mean of the documents' scores."
        held = len(column.ids) or max((len(other.ids) for other in columns.values()), default=0)
        if expected and held != expected:
            return f"The samples hold {held:,} documents, and the figure is over {expected:,}."
        return column if column.ids else "The samples have no score for it."

    def _columns(self, task: str) -> dict[str, _Column] | str:
        if task not in self._files:
            return self._gathered(task, listed(self._run.samples[task]))
        try:
            with self._source.beside[self._files[task]]() as file:
                return self._gathered(task, (row for _, row in file.json_lines()))
        except Invalid as error:
            return f"{self._files[task]} is damaged or cut short: {error.detail}"

    def _gathered(self, task: str, rows: Iterable[Any]) -> dict[str, _Column] | str:
        reported = self._run.results.get(task)
        metrics = {key.partition(",")[0] for key in reported} if isinstance(reported, dict) else set()
        filters, seen = self._run.task(task).filters, Counter[str]()
        columns: defaultdict[str, _Column] = defaultdict(_Column)
        for row in rows:
            if not isinstance(row, dict) or not isinstance(row.get("doc_id"), int | str):
                return "A row of the samples has no doc_id."
            id, question = str(row["doc_id"]), str(row.get("doc_hash") or "")[:_HASH_LENGTH]
            # Before rows named their filter, a document had one row for each, in order.
            filter = row.get("filter") or filters[seen[id] % len(filters)]
            seen[id] += 1
            scored = metrics & row.keys()
            self._budget.count_row(len(scored), id)
            for metric in scored:
                column, score = columns[f"{metric},{filter!s:.200}"], row[metric]
                if not isinstance(score, int | float) or abs(score) > LARGEST:
                    column.compound = True
                elif not math.isnan(score):
                    column.ids.append(id)
                    column.scores.append(score)
                    column.hashes.append(question)
        return columns


def _is_samples_file(source: Source) -> bool:
    head, keys = source.head_text, source.head_keys
    named = LM_EVAL_SAMPLES.fullmatch(source.path.name) and "doc_id" in keys
    return bool(named) or (head.lstrip("[ \n").startswith("{") and "results" not in keys and keys >= _ROW_KEYS)


def _refuse(source: Source, _: object) -> Iterator[Any]:
    named = LM_EVAL_SAMPLES.fullmatch(source.path.name)
    needed = f"results_{named['time'] if named else '<time>'}.json"
    message = (
        f"These samples name neither their model nor their settings. They need {needed}: "
        "put it in the same folder and import that, or send a zip of both"
    )
    raise Invalid.at(message=message, code="results_file_needed")


FORMAT = Format("lm-eval-samples", _is_samples_file, _refuse)
