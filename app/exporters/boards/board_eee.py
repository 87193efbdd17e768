"""A board as Every Eval Ever 0.3.0 records, one a line. `importers/tools/eee.py` reads them back."""

import datetime
import json
from typing import Any

from app.domain.names import spell
from app.domain.terms import Direction, Provenance, Status, Unit
from app.exporters.boards.export import Export, Writer
from app.schemas.boards.board import BoardGroup, BoardRow
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.embedded import EMBEDDED_KEY
from app.schemas.results.result import ResultFields, Uncertainty

_UNKNOWN = "unknown"
# A paper may report its own method or someone else's, and nothing recorded says which.
_RELATIONSHIPS = {
    Provenance.SELF_REPORTED: "first_party",
    Provenance.PAPER_REPORTED: "other",
    Provenance.THIRD_PARTY: "third_party",
    Provenance.REPRODUCTION: "third_party",
}


def _stated(**fields: Any) -> dict[str, Any]:
    """The schema has no nulls."""
    return {name: value for name, value in fields.items() if value not in (None, "", {})}


def _record(export: Export, declaration: dict[str, Any], group: BoardGroup, row: BoardRow) -> dict[str, Any]:
    benchmark = export.benchmark
    updated = str(int(datetime.datetime.fromisoformat(benchmark.updated_at).timestamp()))
    return _stated(
        schema_version="0.3.0",
        evaluation_id=f"{benchmark.slug}/{row.method_slug}/{row.id}",
        evaluation_timestamp=row.date,
        retrieved_timestamp=updated,
        source_metadata={
            "source_name": "Likewise",
            "source_type": "documentation",
            "source_organization_name": row.evaluator or _UNKNOWN,
            "evaluator_relationship": _RELATIONSHIPS[row.provenance],
            "additional_details": _stated(
                board_url=export.url(),
                revision=str(benchmark.revision),
                group=group.id,
                comparability=group.comparability,
                caveats=" ".join(caveat.message for caveat in export.board.caveats),
                source_url=row.source_url,
                **{EMBEDDED_KEY: _carried(export, declaration, row)},
            ),
        },
        eval_library={"name": spell(benchmark.rules.shown("harness", row.config)) or _UNKNOWN, "version": _UNKNOWN},
        model_info={
            "name": row.method,
            "id": row.method,
            "additional_details": {"deployment_type": _UNKNOWN, "model_availability": _UNKNOWN},
        },
        evaluation_results=[_result(export, row)],
    )


def _result(export: Export, row: BoardRow) -> dict[str, Any]:
    dataset, metric = export.benchmark.dataset, export.board.metric
    settings = {key: spell(value) for key, value in row.config.items() if spell(value)}
    return _stated(
        evaluation_result_id=row.id,
        evaluation_name=dataset,
        source_data={"dataset_name": dataset, "source_type": "other"},
        metric_config=_stated(
            metric_name=metric.name,
            metric_unit="proportion" if metric.unit is Unit.FRACTION else metric.unit and metric.unit.lower(),
            lower_is_better=metric.direction is Direction.LOWER,
            min_score=metric.min,
            max_score=metric.max,
            additional_details={"direction": metric.direction},
        ),
        score_details=_stated(score=row.value, **_spread(row.uncertainty.get(metric.name, Uncertainty()))),
        generation_config=_stated(additional_details=settings),
    )


def _spread(spread: Uncertainty) -> dict[str, Any]:
    """The schema's `standard_deviation` is over examples, so a deviation over runs goes under its own name."""
    interval = _stated(lower=spread.low, upper=spread.high, confidence_level=spread.level)
    return {
        "uncertainty": _stated(
            standard_error=_stated(value=spread.stderr),
            confidence_interval=None if spread.low is None else interval,
            num_samples=spread.examples,
        ),
        "details": {k: spell(v) for k, v in spread.model_dump(include={"run_sd", "runs", "plus_minus"}).items()},
    }


def _carried(export: Export, declaration: dict[str, Any], row: BoardRow) -> str:
    """An `EmbeddedRecord`: the roles, papers and other metrics that the schema has no place for."""
    values = row.reported_values
    # The result that it reproduces need not be in the same file.
    result = row.model_dump(mode="json", include=ResultFields.model_fields.keys() - {"reproduces"}, exclude_none=True)
    result |= {
        "values": values,
        "uncertainty": {name: spread.model_dump() for name, spread in row.uncertainty.items()},
        "units": {m.name: m.unit for m in export.benchmark.metrics if m.unit and m.name in values},
    }
    if row.note_settings:
        result["note_settings"] = row.note_settings
    papers = [
        export.papers[id].model_dump(include=set(PaperIn.model_fields), exclude_defaults=True)
        for id in dict.fromkeys((row.paper_id, row.origin_paper_id))
        if id
    ]
    return json.dumps({"benchmark": declaration, "result": result, "papers": papers}, separators=(",", ":"))


def _write(export: Export) -> str:
    declaration = export.benchmark.declaration()
    rows = ((group, row) for group in export.board.groups for row in group.results if row.status is Status.ACTIVE)
    return "".join(json.dumps(_record(export, declaration, group, row)) + "\n" for group, row in rows)


WRITER = Writer(".jsonl", "eee", "application/jsonl", "A board as Every Eval Ever 0.3.0 records, one a line.", _write)
