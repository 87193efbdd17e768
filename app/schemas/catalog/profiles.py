"""Where a method's results, or a paper's, stand: each board once."""

from pydantic import Field

from app.domain.terms import Comparability, Direction, Unit
from app.schemas.base import Output, Paged, Paging
from app.schemas.results.result import Config


class ProfileQuery(Paging):
    top: int = Field(default=1, ge=1, le=100)
    """How many results to give for each board."""


class PaperProfileQuery(ProfileQuery):
    top: int = Field(default=3, ge=1, le=100)
    """How many results to give for each board."""


class ProfileResult(Output):
    id: str
    method: str
    value: float
    rank: int | None
    """In its group. Null where the metric has no better direction."""
    of: int
    """The size of its group."""
    group_id: str
    comparability: Comparability
    settings: Config
    """The settings in which the profile's results on this board differ from each other."""


class ProfileBoard(Output):
    benchmark: str
    title: str
    does_not_mean: str | None
    metric: str
    """The benchmark's primary metric or, where none of these results has it, one that they do."""
    unit: Unit | None
    direction: Direction
    results: list[ProfileResult]
    """In the board's order: the largest group first, and in it the best."""
    total: int
    """How many results the method or paper has on the benchmark."""


class Profile(Paged[ProfileBoard]):
    """Pages run over boards, by slug."""
