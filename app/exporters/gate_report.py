"""A gate's answer for people: a summary, and a row for each item."""

from app.domain.names import spell
from app.exporters import markdown
from app.schemas.analysis.gates import Gate, GateItem, GateOutcome, GateVerdict

HEADER = ("Outcome", "Benchmark", "Metric", "Baseline", "New", "Change", "p (Holm)")
_NEEDS_A_WORD = (GateOutcome.NOT_COMPARABLE, GateOutcome.MISSING)


def summary(gate: Gate) -> str:
    if gate.verdict is GateVerdict.PASSED:
        return f"Passed: nothing is worse than {gate.baseline}."
    if gate.verdict is GateVerdict.INCONCLUSIVE:
        lacking = sum(item.outcome in _NEEDS_A_WORD for item in gate.items)
        if not lacking:
            return f"Inconclusive: {gate.baseline} has no result to compare with."
        return f"Inconclusive: {lacking:,} of {len(gate.items):,} could not be compared with {gate.baseline}."
    worse = (item for item in gate.items if item.outcome is GateOutcome.REGRESSED)
    named = ", ".join(
        f"{_name(gate, item)} {item.metric} ({_number(item.baseline)} to {_number(item.value)})" for item in worse
    )
    return f"Regressed against {gate.baseline}: {named}."


def rows(gate: Gate) -> list[list[str]]:
    return [
        [
            item.outcome.replace("_", " "),
            _name(gate, item),
            item.metric,
            *(_number(item.baseline), _number(item.value), _number(item.delta, "+")),
            "" if item.adjusted_p_value is None else f"{item.adjusted_p_value:.2g}",
        ]
        for item in gate.items
    ]


def notes(gate: Gate) -> list[str]:
    """Why items were not compared, each reason once, and then the files' warnings."""
    reasons: dict[str, list[str]] = {}
    for item in gate.items:
        if item.outcome in _NEEDS_A_WORD or item.passed_over:
            reasons.setdefault(item.explanation, []).append(_name(gate, item))
    said = [f"{', '.join(dict.fromkeys(names))}: {reason}" for reason, names in reasons.items()]
    return said + [warning.message for warning in gate.warnings]


def as_markdown(gate: Gate) -> str:
    table = markdown.table(HEADER, [[markdown.text(cell) for cell in row] for row in rows(gate)]) if gate.items else ""
    return markdown.document([f"**{markdown.text(summary(gate))}**", table, *map(markdown.text, notes(gate))])


def _name(gate: Gate, item: GateItem) -> str:
    several = any(other.method != item.method for other in gate.items)
    which = [item.method] * several + [f"{key}: {spell(value)}" for key, value in item.settings.items()]
    return f"{item.benchmark} ({', '.join(which)})" if which else item.benchmark


def _number(value: float | None, sign: str = "") -> str:
    if value is None:
        return ""
    # Four digits would print 12,341 and 12,344 alike.
    if 9_999.5 <= abs(value) < 1e15:
        return f"{value:{sign},.0f}"
    return f"{value:{sign}.3f}" if 0.001 <= abs(value) < 1 else f"{value:{sign}.4g}"
