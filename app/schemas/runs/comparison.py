"""Two runs, compared example by example."""

from app.schemas.base import Output


class PairedTest(Output):
    """Student's paired test of a - b over the shared examples, in the metric's unit, before any clipping."""

    examples: int
    delta: float
    stderr: float
    low: float
    high: float
    """`low` to `high` is the 95% interval."""
    p: float


class FlippedCriterion(Output):
    example_id: str
    repeat: int
    criterion_id: str
    points: float
    a: bool
    """Whether it was met in run a."""
    b: bool


class RunComparison(Output):
    a_run_id: str
    b_run_id: str
    shared_examples: int
    """Those whose id agrees, and whose question's hash does where both runs have one."""
    same_examples: bool
    paired: PairedTest | None
    """It needs values that the runs computed, two shared examples, and comparable results or the same responses."""
    wins: int | None = None
    """The shared examples on which a is better, or higher where the metric has no direction. Null without `paired`."""
    losses: int | None = None
    ties: int | None = None
    exact_p: float | None = None
    """The sign test on the examples where the two differ. Null unless every shared score is 0 or 1."""
    identical_responses: bool | None
    """Whether both runs graded the very same responses. Null where a hash is lacking."""
    flips: int
    """How many criteria got another grade for the same response."""
    flipped: list[FlippedCriterion]
    """The first 1,000 of them."""
