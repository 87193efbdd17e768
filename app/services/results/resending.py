"""Sending a result again under its id: what is new is merged in, and what differs is a conflict."""

from typing import Any

from app.domain.errors import Fault, Location
from app.domain.names import Scalar, fold
from app.domain.settings import Rules
from app.schemas.results.result import Result, Uncertainty
from app.services.results.drafts import DETAILS


def merge(rules: Rules, held: Result, sent: Result, *, provenance_stated: bool) -> tuple[Result, list[Fault]]:
    """The held result with the sent one laid over it, and each recorded thing that this would change."""
    conflicts: list[Fault] = []

    def overlay(loc: Location, old: Any, new: Any) -> Any:
        if new is None or new == old:
            return old
        if old is not None:
            conflicts.append(Fault(loc, f"is recorded as '{old}', not '{new}'"))
        return new

    changes = {
        name: overlay((name,), getattr(held, name), getattr(sent, name)) for name in DETAILS if name != "evaluator"
    }
    if fold(sent.evaluator or "") != fold(held.evaluator or ""):
        changes["evaluator"] = overlay(("evaluator",), held.evaluator, sent.evaluator)
    if provenance_stated:
        changes["provenance"] = overlay(("provenance",), held.provenance, sent.provenance)
    if sent.method_slug != held.method_slug:
        overlay(("method",), held.method, sent.method)
        changes.update(method=sent.method, method_slug=sent.method_slug, reported_method=sent.reported_method)

    values = held.reported_values
    values |= {name: overlay(("values", name), values.get(name), value) for name, value in sent.values.items()}
    uncertainty = dict(held.uncertainty)
    for name, spread in sent.uncertainty.items():
        old = uncertainty[name].model_dump() if name in uncertainty else {}
        new = {
            part: overlay(("uncertainty", name, part), old.get(part), size)
            for part, size in spread.model_dump().items()
        }
        uncertainty[name] = Uncertainty.model_construct(**old | new)

    config: dict[str, Scalar] = dict(held.config)
    recorded = rules.read(held.config)
    for spelling, value in sent.config.items():
        key = rules.key(spelling)
        if rules.value(key, value) not in ("", recorded.get(key)):
            if key in recorded:
                conflicts.append(
                    Fault(("config", spelling), f"is recorded as '{rules.shown(key, config)}', not '{value}'")
                )
            config = {name: kept for name, kept in config.items() if rules.key(name) != key} | {spelling: value}

    reported = {name: as_sent for name, as_sent in sent.reported_metrics.items() if name not in held.values}
    merged = held.replace(
        **changes,
        values=values,
        derived=[],
        uncertainty=uncertainty,
        config=config,
        note_settings=[key for key in config if key in held.note_settings or key in sent.note_settings],
        reported_metrics=held.reported_metrics | reported,
    )
    return merged, conflicts
