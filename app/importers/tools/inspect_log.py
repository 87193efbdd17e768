"""The parts of an Inspect log that are read, and what they say of which samples were scored."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import AliasChoices, Field, NonNegativeInt, PositiveInt

from app.importers.shots import without_shots
from app.importers.tools.shapes import Shape

MEAN, UNREDUCED = "mean", "none"
_INNER_METRIC = re.compile(r"(?:.*/)?(\w+)")
_NUMBERED = re.compile(r"(.*?)[1-9][0-9]?")


class Metric(Shape):
    name: str = ""
    group: str = ""
    value: Any = None
    params: dict[str, Any] = Field(default={}, validation_alias=AliasChoices("params", "options"))

    @property
    def grouped(self) -> bool:
        """Whether it is one of the values of `grouped()`: a slice of the samples, or all of them."""
        return self.group == "grouped" or "group_key" in self.params

    @property
    def inner(self) -> str | None:
        """The metric that `grouped()` computed, where the log names it."""
        inner = self.params.get("metric") if self.grouped else None
        found = _INNER_METRIC.fullmatch(str(inner.get("name") if isinstance(inner, dict) else inner or "")[:200])
        return found[1] if found else None

    @property
    def overall_label(self) -> Any:
        return self.params.get("all_label", "all")

    @property
    def clustered(self) -> bool:
        return bool(self.params.get("cluster"))

    @property
    def options_that_matter(self) -> dict[str, Any]:
        """Without those that only name the slices. Older logs do not record which metric was grouped."""
        naming = ("metric", "group_key", "all_label", "name_template") if self.grouped else ()
        kept = {key: value for key, value in self.params.items() if key not in naming}
        return kept | {"metric": None if self.inner in (None, "accuracy", "mean") else self.inner}


class Score(Shape):
    name: str
    scorer: str = ""
    reducer: str = ""
    scored_samples: NonNegativeInt = 0
    params: dict[str, Any] = {}
    metrics: dict[str, Metric] = {}

    @property
    def key(self) -> str:
        """The scorer's name within this log."""
        return self.scorer or self.name


class _Results(Shape):
    total_samples: NonNegativeInt = 0
    completed_samples: NonNegativeInt | None = None
    early_stopping: dict[str, Any] = {}
    scores: list[Any] = []
    # The first version of the log had one scorer, with the metrics beside it.
    scorer: dict[str, Any] = {}
    metrics: dict[str, Any] = {}


class _Dataset(Shape):
    name: str = ""
    samples: NonNegativeInt = 0
    sample_ids: list[str] = []
    shuffled: bool = False


class _Config(Shape, extra="allow"):
    limit: NonNegativeInt | tuple[NonNegativeInt, NonNegativeInt] = 0
    sample_id: Any = None
    sample_shuffle: Any = None
    epochs: PositiveInt = 1
    epochs_reducer: list[str] = []
    score_on_error: bool = False

    @property
    def span(self) -> tuple[int, int] | None:
        return self.limit if isinstance(self.limit, tuple) else None


class _Scorer(Shape):
    name: str = ""


class Headline(Shape):
    """The figure that a task names as its main one. A part that it leaves out matches any."""

    scorer: str = ""
    score: str = ""
    metric: str = ""

    def names(self, score: Score, metric: Metric) -> bool:
        named = self.scorer in ("", score.key) and self.score in ("", score.name)
        return named and (not self.metric or score.metrics.get(self.metric) is metric)


class _Eval(Shape):
    task: str
    model: str
    created: str = ""
    run_id: str = ""
    task_version: Any = None
    task_args: dict[str, Any] = {}
    task_args_passed: dict[str, Any] | None = None
    dataset: _Dataset = _Dataset()
    sandbox: Any = None
    model_args: dict[str, Any] = {}
    model_generate_config: dict[str, Any] = {}
    model_roles: dict[str, Any] = {}
    config: _Config = _Config()
    packages: dict[str, Any] = {}
    scorers: list[_Scorer] = []
    headline_metric: Headline = Headline()


class Step(Shape):
    solver: str
    params: dict[str, Any] = {}


class _Plan(Shape):
    steps: list[Step] = []
    finish: Step | None = None
    config: dict[str, Any] = {}


class _Change(Shape):
    config: str = ""
    name: str = ""
    value: Any = None


class _Update(Shape):
    changes: list[_Change] = []


class Log(Shape):
    status: str
    eval: _Eval
    invalidated: bool = False
    plan: _Plan = _Plan()
    results: _Results = _Results()
    config_updates: list[_Update] = []

    @property
    def scores(self) -> list[Any]:
        results = self.results
        return results.scores or ([results.scorer | {"metrics": results.metrics}] if results.scorer else [])

    @property
    def named(self) -> tuple[str, int | None]:
        """The task without its package, and the shots in its name."""
        return without_shots(self.eval.task.rpartition("/")[2])

    @property
    def examples(self) -> int | None:
        """How many samples the run set out to score. `total_samples` counts each epoch, so it is the last resort."""
        dataset, config = self.eval.dataset, self.eval.config
        limit = config.limit if isinstance(config.limit, int) else max(config.limit[1] - config.limit[0], 0)
        count = len(dataset.sample_ids) or self.results.total_samples // config.epochs
        return min(filter(None, (count, limit, dataset.samples)), default=None)

    @property
    def is_partial(self) -> bool:
        size, config = self.eval.dataset.samples, self.eval.config
        return self.examples != size if size else bool(config.limit or config.sample_id)

    @cached_property
    def ids_are_positions(self) -> bool:
        """A dataset without ids is numbered after it is shuffled, so equal ids then show nothing."""
        dataset, config = self.eval.dataset, self.eval.config
        first = config.span[0] + 1 if config.span else 1
        counted = dataset.sample_ids == [str(number) for number in range(first, first + len(dataset.sample_ids))]
        picked = bool(config.sample_id) and all(id.isdigit() for id in dataset.sample_ids)
        return (dataset.shuffled or bool(config.sample_shuffle)) and (counted or picked)

    @property
    def failed(self) -> int:
        results = self.results
        return 0 if results.completed_samples is None else max(results.total_samples - results.completed_samples, 0)

    def reducer(self, score: Score) -> str:
        """A score that names no reducer is over the mean of the epochs, or else over every epoch of every sample."""
        config = self.eval.config
        if score.reducer or config.epochs == 1:
            return score.reducer or MEAN
        if score.scored_samples:
            return UNREDUCED if config.epochs_reducer or score.scored_samples > (self.examples or 0) else MEAN
        return next(iter(config.epochs_reducer), MEAN)

    def scored_examples(self, score: Score) -> int | None:
        """How many samples are behind a score. The others failed, could not be graded, or were stopped early."""
        config, count = self.eval.config, score.scored_samples
        if not count and self.failed and not config.score_on_error:
            count = (self.results.completed_samples or 0) // config.epochs
        elif self.reducer(score) == UNREDUCED:
            count = -(-count // config.epochs)
        return min(filter(None, (count, self.examples)), default=None)

    def scorer_names(self, scores: Sequence[Score]) -> dict[str, str]:
        """Each scorer's own name. A second use of one, with another grader say, is logged as `name1`."""
        declared = {scorer.name.rpartition("/")[2] for scorer in self.eval.scorers}
        params = {score.key: score.params for score in scores}
        names = {}
        for key in params:
            stem = found[1] if (found := _NUMBERED.fullmatch(key)) and found[1] in params else key
            again = key not in declared if declared else params[stem] != params[key]
            names[key] = (stem if again else key).rpartition("/")[2]
        return names
