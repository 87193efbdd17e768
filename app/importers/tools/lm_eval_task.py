"""The configuration of one lm-evaluation-harness task, reduced to what can change its score."""

from functools import cached_property
from typing import Any

from app.importers.tools.arguments import hashed
from app.importers.tools.shapes import Shape

_PROMPT = (
    "doc_to_text", "doc_to_target", "doc_to_choice", "doc_to_image", "doc_to_audio", "use_prompt", "description",
    "target_delimiter", "fewshot_delimiter", "gen_prefix", "process_docs",
)  # fmt: skip
# Names, and switches that the harness does not act on when it scores.
_BOOKKEEPING = (
    "task", "task_alias", "tag", "group_alias", "include", "unsafe_code", "should_decontaminate",
    "doc_to_decontamination_query",
)  # fmt: skip
_LOADING_A_DATASET = ("num_proc", "streaming", "download_mode", "keep_in_memory", "verification_mode")
_MEANS = ("mean", "nanmean")
# The harness computes these over all documents at once. Each is a metric's name and its usual aggregation too.
_OVER_THE_CORPUS = (
    "perplexity", "word_perplexity", "byte_perplexity", "weighted_perplexity", "bits_per_byte", "bleu", "chrf", "ter",
    "f1", "mcc", "matthews_corrcoef", "brier_score",
)  # fmt: skip


class TaskConfig(Shape, extra="allow"):
    group: Any = None
    dataset_path: str = ""
    dataset_name: Any = None
    dataset_kwargs: dict[str, Any] = {}
    custom_dataset: Any = None
    num_fewshot: Any = None
    output_type: str = "generate_until"
    training_split: str = ""
    validation_split: str = ""
    test_split: str = ""
    fewshot_split: str = ""
    repeats: Any = 1
    generation_kwargs: dict[str, Any] = {}
    fewshot_config: dict[str, Any] = {}
    filter_list: Any = None
    metric_list: list[dict[str, Any]] = []
    process_results: Any = None
    metadata: Any = None

    @cached_property
    def dataset_options(self) -> str | None:
        options = {key: value for key, value in self.dataset_kwargs.items() if key not in _LOADING_A_DATASET}
        return hashed([options, self.custom_dataset])

    @cached_property
    def prompt(self) -> str | None:
        parts = {key: getattr(self, key) for key in (*_PROMPT, "output_type") if key in self.model_fields_set}
        # Later releases copy the task's own templates into `fewshot_config`.
        fewshot = {
            key: value
            for key, value in self.fewshot_config.items()
            if key not in ("split", "sampler") and hashed(value) != hashed(parts.get(key))
        }
        sampler = self.fewshot_config.get("sampler")
        return hashed(parts | {"sampler": None if sampler == "default" else sampler, "fewshot": fewshot})

    @property
    def examples_split(self) -> str | None:
        """The split that the few-shot examples are drawn from, unless it is the one that is evaluated."""
        if self.fewshot_config.get("samples") and not self.fewshot_split:
            return None
        named = self.fewshot_config.get("split") or self.fewshot_split
        split = named or self.training_split or self.validation_split
        return None if split == (self.test_split or self.validation_split) else split

    @cached_property
    def scoring(self) -> str | None:
        """Stands for the filters, the scoring code, and whatever a metric has beyond its usual definition."""
        return hashed([self.filter_list, list(filter(None, map(_unusual, self.metric_list))), self.process_results])

    @property
    def unknown_options(self) -> dict[str, Any]:
        return {key: value for key, value in (self.model_extra or {}).items() if key not in (*_PROMPT, *_BOOKKEEPING)}

    @property
    def filters(self) -> list[str]:
        listed = self.filter_list if isinstance(self.filter_list, list) else []
        return [str(one.get("name")) for one in listed if isinstance(one, dict)] or ["none"]

    def is_no_mean(self, metric: str) -> bool:
        """Whether the figure is known not to be the mean of the documents' scores."""
        stated = next((one.get("aggregation") for one in self.metric_list if one.get("metric") == metric), None)
        return metric in _OVER_THE_CORPUS if stated is None else stated in (*_OVER_THE_CORPUS, "median")


def _unusual(metric: dict[str, Any]) -> dict[str, Any]:
    options = {key: value for key, value in metric.items() if key != "higher_is_better"}
    if options.get("aggregation") in (*_MEANS, *_OVER_THE_CORPUS):
        del options["aggregation"]
    # A metric is a name, or the source code of a function.
    if "\n" not in str(options.get("metric")):
        options.pop("metric", None)
    return options
