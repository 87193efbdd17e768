"""What a HELM `run_spec.json` says of how its scenario was run."""

from functools import cached_property
from typing import Any

from pydantic import NonNegativeInt

from app.domain.terms import Role
from app.importers.tools.arguments import Settings, hashed, typed
from app.importers.tools.shapes import Shape

_PROMPT = (
    "global_prefix", "global_suffix", "instructions", "input_prefix", "input_suffix", "reference_prefix",
    "reference_prefix_characters", "reference_suffix", "chain_of_thought_prefix", "chain_of_thought_suffix",
    "output_prefix", "output_suffix", "instance_prefix", "substitutions",
)  # fmt: skip
# Later releases write these out, and earlier ones do not.
_DEFAULTS = {"num_trials": 1, "num_train_trials": 1, "sample_train": True, "multi_label": False}
# In a scenario these words mean its own variant, and not the settings of the same name.
_AMBIGUOUS = ("subset", "split", "harness", "prompt", "shots")


class _Object(Shape):
    class_name: str = ""
    args: dict[str, Any] = {}

    @property
    def name(self) -> str:
        """Without its module, which has moved between releases."""
        return self.class_name.rpartition(".")[2]


class _Adapter(Shape, extra="allow"):
    method: str = ""
    model: str = ""
    model_deployment: str = ""
    max_train_instances: NonNegativeInt = 0
    max_eval_instances: NonNegativeInt = 0
    random: Any = None


class RunSpec(Shape):
    name: str
    scenario_spec: _Object
    adapter_spec: _Adapter
    metric_specs: list[_Object] = []
    annotators: list[_Object] = []
    data_augmenter_spec: dict[str, Any] = {}

    @property
    def scenario(self) -> str:
        return self.name.partition(":")[0]

    def was_limited(self, instances: float) -> bool:
        """Whether `max_eval_instances` cut the scenario. HELM then samples with a fixed seed, so equal limits agree."""
        most = self.adapter_spec.max_eval_instances
        return bool(most) and not 0 < instances < most

    @cached_property
    def _hashes(self) -> dict[str, str | None]:
        given = self.adapter_spec.model_extra or {}
        unused = () if given.get("chain_of_thought_prefix") else ("chain_of_thought_suffix",)
        # Which metrics were computed is no difference between two values of one metric. Their arguments are.
        scoring = {one.name: {k: v for k, v in one.args.items() if k != "names"} for one in self.metric_specs}
        augmenter = self.data_augmenter_spec
        return {
            "prompt": hashed({key: given.get(key) for key in _PROMPT if key not in unused}),
            "scoring": hashed(scoring),
            "grader config": hashed([one.args for one in self.annotators]),
            "augmented examples": hashed(augmenter) if augmenter.get("should_augment_train_instances") else None,
        }

    def settings(self, split: str, sub_split: str, subset: int | None) -> Settings:
        adapter, settings = self.adapter_spec, Settings()
        settings.add(
            Role.MEASUREMENT,
            {
                "harness": "HELM",
                "scenario": self.scenario_spec.name,
                "split": split,
                "sub split": sub_split,
                "shots": adapter.max_train_instances,
                "subset": subset,
                "max_eval_instances": adapter.max_eval_instances if subset else None,
                "adaptation": adapter.method,
                "annotators": [one.name for one in self.annotators],
                **self._hashes,
            },
        )
        arguments = self.scenario_spec.args.items()
        settings.add_task_arguments("scenario", {f"scenario {k}" if k in _AMBIGUOUS else k: v for k, v in arguments})
        given = (adapter.model_extra or {}).items()
        generation = {key: value for key, value in given if key not in _PROMPT and value != _DEFAULTS.get(key)}
        settings.add_model_arguments("generation", generation, Role.MEASUREMENT)
        settings.add(Role.NOTE, {"deployment": adapter.model_deployment, "seed": typed(adapter.random)})
        return settings
