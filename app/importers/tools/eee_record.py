"""An Every Eval Ever record of any version from 0.0.1 to 0.3.0, and the settings that it states."""

import re
from typing import Any

from pydantic import NonNegativeInt, field_validator

from app.domain.names import fold
from app.domain.terms import Role
from app.domain.vocabulary import known_role
from app.importers.tools.arguments import Settings, hashed, typed
from app.importers.tools.shapes import Shape

# Leaderboards put what a run cost and how it placed among its arguments. Each differs from one model to the next.
_OUTCOME = re.compile(
    r"\b(?:rank|verified|pareto|date|timestamp|url|link|submitted|submitter|submission|latency|duration|usd|runs)\b"
    r"|\b(?:total|avg|average|mean) (?:cost|time|tokens)\b|^cost(?: per .*)?$"
)
_SCORER = re.compile(r"(?P<metric>.+) on .+ for scorer (?P<scorer>.+)")
LM_EVAL = "lm-evaluation-harness"
_HARNESSES = {"inspect ai": "Inspect", "lm eval": LM_EVAL, "lm eval harness": LM_EVAL, "lm evaluation harness": LM_EVAL}


def known(text: str) -> str | None:
    """Required fields that their writer could not fill say `unknown`."""
    return None if fold(text) in ("", "unknown") else text


class _Model(Shape):
    name: str = ""
    id: str = ""
    inference_platform: str = ""
    additional_details: dict[str, Any] = {}


class _Judge(Shape):
    model_info: _Model
    temperature: Any = None
    weight: Any = None


class _Judging(Shape):
    judges: list[_Judge] = []
    input_prompt: Any = None
    aggregation_method: str = ""


class MetricConfig(Shape):
    evaluation_description: str = ""
    metric_id: str = ""
    metric_name: str = ""
    metric_kind: str = ""
    metric_unit: str = ""
    metric_parameters: dict[str, Any] = {}
    lower_is_better: bool | None = None
    min_score: Any = None
    has_unknown_level: bool = False
    llm_scoring: _Judging = _Judging()
    additional_details: dict[str, Any] = {}


class ScoreDetails(Shape):
    score: Any = None
    uncertainty: dict[str, Any] = {}
    confidence_interval: Any = None
    standard_error: Any = None
    details: dict[str, Any] = {}


class _Data(Shape):
    dataset_name: str = ""
    hf_split: str = ""
    samples_number: NonNegativeInt = 0
    sample_ids: list[str] = []
    additional_details: dict[str, Any] = {}


class _WithData(Shape):
    source_data: _Data | None = None
    evaluation_timestamp: str = ""

    @field_validator("source_data", mode="before")
    @classmethod
    def _links_name_no_dataset(cls, data: Any) -> Any:
        return None if isinstance(data, list | str) else data


class Entry(_WithData):
    evaluation_name: str
    score_details: ScoreDetails
    metric_config: MetricConfig = MetricConfig()
    generation_config: dict[str, Any] = {}


class _Origin(Shape):
    source_name: str = ""
    source_type: str = ""
    source_organization_name: str = ""
    evaluator_relationship: str = ""
    additional_details: dict[str, Any] = {}


class _Library(Shape):
    name: str = ""
    version: str = ""


class Evaluation(_WithData):
    evaluation_results: list[Any]
    evaluation_id: str = ""
    model_info: _Model = _Model()
    source_metadata: _Origin = _Origin()
    eval_library: _Library = _Library()

    @property
    def method(self) -> str | None:
        return known(self.model_info.id) or known(self.model_info.name)

    @property
    def collection(self) -> str:
        """The leaderboard or benchmark that the record belongs to."""
        first, slash, _ = self.evaluation_id.partition("/")
        return first if slash and first else self.source_metadata.source_name

    @property
    def harness(self) -> str | None:
        origin = self.source_metadata
        name = known(self.eval_library.name) or (origin.source_name if origin.source_type == "evaluation_run" else "")
        return _HARNESSES.get(fold(name), known(name))

    def data(self, entry: Entry) -> _Data:
        """`source_data` moved from the record into each result at 0.2."""
        return entry.source_data or self.source_data or _Data()

    def scorer(self, entry: Entry) -> str | None:
        """Records made from Inspect logs give the scorer where others give the benchmark."""
        name, dataset = entry.evaluation_name, self.data(entry).dataset_name
        if found := _SCORER.fullmatch(name[:500]):
            return found["scorer"]
        ran = self.harness == "Inspect" and self.source_metadata.source_type == "evaluation_run"
        return name if ran and dataset and fold(name) != fold(dataset) else None

    def settings(self, entry: Entry) -> Settings:
        """All but the harness, which `eee.py` adds once it knows the shots."""
        data, judging, model = self.data(entry), entry.metric_config.llm_scoring, self.model_info
        partial = 0 < len(data.sample_ids) < data.samples_number
        # A record made from a harness's output may show a partial run only by its count.
        counted = self.source_metadata.source_type == "evaluation_run" and not data.sample_ids
        settings = Settings()
        settings.add(
            Role.MEASUREMENT,
            {
                "scorer": self.scorer(entry),
                "split": data.hf_split,
                "subset": len(data.sample_ids) if partial else None,
                "subset ids": hashed(sorted(data.sample_ids)) if partial else None,
                "examples": typed(entry.score_details.uncertainty.get("num_samples")) or None if counted else None,
                "grader": sorted(judge.model_info.id or judge.model_info.name for judge in judging.judges),
                "grader prompt": hashed(judging.input_prompt),
                "grader config": hashed([[judge.temperature, judge.weight] for judge in judging.judges]),
                "grader aggregation": judging.aggregation_method,
            },
        )
        for key, value in _arguments(entry.generation_config).items():
            role = Role.NOTE if _OUTCOME.search(fold(key)) else Role.MEASUREMENT
            settings.add_model_arguments("generation", {key: value}, role)
        for key, value in (data.additional_details | entry.metric_config.additional_details).items():
            if known_role(key) is Role.MEASUREMENT and not _OUTCOME.search(fold(key)):
                settings.add_task_arguments("dataset", {key: typed(value)})
        if not fold(model.id).endswith(fold(model.name)):
            settings.add(Role.METHOD, {"model name": model.name})
        described = {key: value for key, value in model.additional_details.items() if value != "unknown"}
        settings.add_model_arguments("model", _typed(described), Role.METHOD)
        version = known(self.eval_library.version)
        settings.add(Role.NOTE, {"platform": known(model.inference_platform), "library version": version})
        return settings


def _typed(arguments: dict[str, Any]) -> dict[str, Any]:
    """From 0.2.1 every free-form value is written as text."""
    return {key: typed(value) for key, value in arguments.items()}


def _arguments(config: dict[str, Any]) -> dict[str, Any]:
    """The generation settings as one flat mapping, as 0.0.1 wrote them. Later versions nest them."""
    flat = dict(config)
    for holder in ("generation_args", "additional_details", "eval_limits"):
        flat = _taken(flat, holder) | flat
    plan, agentic = _taken(flat, "eval_plan"), _taken(flat, "agentic_eval_config")
    tools = agentic.get("available_tools")
    if isinstance(tools, list):
        tools = sorted(str(tool.get("name") if isinstance(tool, dict) else tool) for tool in tools)
    flat.pop("sandbox", None)
    if flat.get("max_attempts") == 1:
        del flat["max_attempts"]
    own = {"tools": tools, "prompt": hashed(plan.get("steps"))}
    nested = _taken(dict(plan), "config") | _taken(dict(agentic), "additional_details")
    return _typed(nested | own | {key: value for key, value in flat.items() if value is not None})


def _taken(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    """Removes a nested mapping and gives it back. A value of another kind stays."""
    return mapping.pop(key) if isinstance(mapping.get(key), dict) else {}
