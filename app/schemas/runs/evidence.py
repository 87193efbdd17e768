"""The evidence behind a result: three observations, none of which stands in for another."""

from app.domain.terms import Status, Unit
from app.schemas.base import Notice, Output
from app.schemas.runs.disputes import DisputeCounts
from app.schemas.runs.run import RepeatScore, WorstAtK
from app.schemas.runs.studies import Study


class Performance(Output):
    metric: str
    unit: Unit | None
    value: float
    derived: bool
    stderr: float | None = None
    """Over examples."""
    examples: int | None = None
    low: float | None = None
    high: float | None = None
    level: float | None = None
    plus_minus: float | None = None
    """As reported, of unknown kind."""


class Stability(Output):
    metric: str
    run_sd: float
    """The sample deviation over repeated runs."""
    runs: int | None
    per_repeat: list[RepeatScore] = []
    worst_at_k: list[WorstAtK] = []


class Evidence(Output):
    result_id: str
    benchmark: str
    method: str
    status: Status
    grader: str | None
    run_id: str | None
    notes: str | None
    performance: list[Performance]
    """One for each metric, the leading one first."""
    grader_agreement: list[Study]
    """The studies of this grader on this benchmark."""
    stability: list[Stability]
    """One for each metric that has a deviation over runs."""
    disputes: DisputeCounts | None
    """Of the grades in its run. Null without a run."""
    not_established: list[Notice]
