"""What a lighteval file says of its model, and of how each task was run."""

from functools import cached_property
from typing import Any

from pydantic import AliasChoices, Field, NonNegativeInt, field_validator

from app.domain.terms import Direction, Role
from app.importers.credentials import without_credentials
from app.importers.tools.arguments import Settings, hashed, typed
from app.importers.tools.dataset_ids import dataset_id
from app.importers.tools.shapes import Shape, listed

_RUN_BOOKKEEPING = ("start_time", "end_time", "total_evaluation_time_secondes", "model_size")
# Names, counts, and the functions that serve only lighteval's Inspect backend.
_TASK_BOOKKEEPING = (
    "name", "full_name", "suite", "hf_avail_splits", "trust_dataset", "frozen", "num_fewshots", "solver", "scorer",
    "sample_fields", "sample_to_fewshot", "filter", "truncate_fewshots",
)  # fmt: skip
_METRIC_BOOKKEEPING = ("higher_is_better", "category", "use_case", "batched_compute")
# Each backend writes out its own defaults. Recording them would keep the same run on two backends apart.
_MODEL_DEFAULTS = {
    "add_special_tokens": True, "skip_special_tokens": True, "pairwise_tokenization": False, "use_chat_template": False,
    "skip_tokenizer_init": False, "delta_weights": False, "adapter_weights": False,
}  # fmt: skip


class TaskConfig(Shape, extra="allow"):
    prompt_function: Any = None
    hf_repo: str = ""
    hf_subset: Any = None
    hf_revision: Any = None
    evaluation_splits: Any = None
    few_shots_split: Any = None
    few_shots_select: Any = None
    metrics: list[Any] = Field(default=[], validation_alias=AliasChoices("metrics", "metric"))
    original_num_docs: int = 0
    effective_num_docs: int = 0
    version: Any = None

    @cached_property
    def directions(self) -> dict[str, Direction]:
        """A metric that computes several values has a list of names, and a flag for each."""
        flags: dict[str, Any] = {}
        for metric in (metric for metric in self.metrics if isinstance(metric, dict)):
            flag = metric.get("higher_is_better")
            flags |= (
                flag if isinstance(flag, dict) else dict.fromkeys(map(str, listed(metric.get("metric_name"))), flag)
            )
        return {name: Direction.HIGHER if up else Direction.LOWER for name, up in flags.items() if isinstance(up, bool)}

    @cached_property
    def scoring(self) -> str | None:
        return hashed(
            [
                {key: value for key, value in metric.items() if key not in _METRIC_BOOKKEEPING}
                if isinstance(metric, dict)
                else metric
                for metric in self.metrics
            ]
        )


class _Model(Shape, extra="allow"):
    model_name: str = ""
    revision: str = ""
    base_model: str = ""
    system_prompt: Any = None
    generation_parameters: dict[str, Any] = {}


class _General(Shape, extra="allow"):
    model_name: str = ""
    # Pydantic keeps the name `model_config` for itself.
    model: _Model = Field(default=_Model(), alias="model_config")
    generation_parameters: dict[str, Any] = {}
    max_samples: NonNegativeInt = 0
    num_fewshot_seeds: NonNegativeInt = 1
    model_dtype: str = ""
    model_sha: str = ""
    lighteval_sha: str = ""
    job_id: str = ""
    override_batch_size: Any = None


class _Summary(Shape):
    hashes: dict[str, Any] = {}


_NO_TASK = TaskConfig.model_construct()


class Run(Shape):
    results: dict[str, Any]
    general: _General = Field(default=_General(), validation_alias=AliasChoices("config_general", "config"))
    versions: dict[str, Any] = {}
    config_tasks: dict[str, TaskConfig] = {}
    summary_tasks: dict[str, _Summary] = {}

    @field_validator("config_tasks", mode="before")
    @classmethod
    def _described(cls, configs: Any) -> Any:
        """The Open LLM Leaderboard wrote a label in place of each configuration."""
        return (
            {key: one for key, one in configs.items() if not isinstance(one, str)}
            if isinstance(configs, dict)
            else configs
        )

    @property
    def model(self) -> str | None:
        return without_credentials(self.general.model_name or self.general.model.model_name) or None

    def task(self, key: str) -> TaskConfig:
        """Its configuration is under the same key, or under that key without the shots or with a suite."""
        bare = key.rpartition("|")[0]
        return self.config_tasks.get(key) or self.config_tasks.get(bare) or self._by_name.get(bare) or _NO_TASK

    @cached_property
    def _by_name(self) -> dict[str, TaskConfig]:
        return {key.rpartition("|")[2]: config for key, config in self.config_tasks.items()}

    def sizes(self, key: str) -> tuple[int | None, int | None]:
        """How many examples the task has, and how many were evaluated. Later releases write -1 for both."""
        config, most = self.task(key), self.general.max_samples
        size, used = (count if count > 0 else None for count in (config.original_num_docs, config.effective_num_docs))
        if used is None:
            return size, min(size, most or size) if size else None
        # Without a limit, a smaller count is the task without its duplicates.
        return size if most and used >= most else used, min(used, most or used)

    def task_settings(self, key: str, shots: int | None) -> dict[str, Any]:
        config, most = self.task(key), self.general.max_samples
        size, examples = self.sizes(key)
        partial = bool(most) and (size is None or examples != size)
        summary = self.summary_tasks.get(key)
        others = {name: value for name, value in (config.model_extra or {}).items() if name not in _TASK_BOOKKEEPING}
        return {
            "subset": examples or most if partial else None,
            "subset ids": hashed(summary.hashes.get("hash_examples")) if partial and summary else None,
            "dataset id": dataset_id(config.hf_repo),
            "dataset config": None if config.hf_subset == "default" else config.hf_subset,
            "dataset revision": config.hf_revision,
            "split": config.evaluation_splits,
            "fewshot split": config.few_shots_split if shots else None,
            "fewshot selection": config.few_shots_select if shots else None,
            "task version": typed(self.versions.get(key, config.version)),
            "prompt": hashed(config.prompt_function),
            "scoring": config.scoring,
        } | {name: value for name, value in others.items() if value is not False}

    def add_model(self, settings: Settings) -> None:
        general, model = self.general, self.general.model
        settings.add(
            Role.MEASUREMENT,
            {
                "system prompt": hashed(model.system_prompt),
                "repeats": general.num_fewshot_seeds if general.num_fewshot_seeds > 1 else None,
            },
        )
        generation = general.generation_parameters | model.generation_parameters
        settings.add_model_arguments("generation", generation, Role.MEASUREMENT)
        revision = None if model.revision == "main" else model.revision
        settings.add(Role.METHOD, {"model revision": revision, "base model": model.base_model})
        given = {"dtype": general.model_dtype.removeprefix("torch.") or None} | (model.model_extra or {})
        arguments = {key: value for key, value in given.items() if value not in ("auto", _MODEL_DEFAULTS.get(key))}
        settings.add_model_arguments("model", arguments, Role.CONDITION)
        unknown = {key: value for key, value in (general.model_extra or {}).items() if key not in _RUN_BOOKKEEPING}
        settings.add_model_arguments("run", unknown, Role.MEASUREMENT)
        settings.add(
            Role.NOTE,
            {
                "model commit": general.model_sha,
                "batch size": general.override_batch_size,
                "git hash": general.lighteval_sha.strip("?"),
                "job id": general.job_id,
            },
        )
