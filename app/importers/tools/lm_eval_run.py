"""What an lm-evaluation-harness file says of its model, and of how each task was run."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from pydantic import Field, FiniteFloat, NonNegativeInt, PrivateAttr, field_validator

from app.domain.errors import TooLarge
from app.domain.terms import Role
from app.importers.credentials import without_credentials
from app.importers.shots import without_shots
from app.importers.tools.arguments import Settings, check_setting_count, hashed, typed, unrecorded_subset
from app.importers.tools.dataset_ids import dataset_id
from app.importers.tools.lm_eval_task import TaskConfig
from app.importers.tools.shapes import Shape, listed
from app.importers.tools.values import number_of

# In the order in which the harness itself looks for the model's name.
_NAMING = ("peft", "delta", "pretrained", "model", "model_name", "path", "engine")
_RANDOM_NAME = re.compile("[a-z0-9]{8}")
_KEY = re.compile(r"([\w.-]{1,100})\s*=")
# A value may hold commas, inside braces or before anything that is not the next `key=`. A possessive quantifier would
# say it in one pattern, but Python before 3.11.5 matches those wrongly.
_BRACES_OR_END = re.compile(rf"\{{[^{{}}]*\}}|(?P<end>,(?=\s*(?:{_KEY.pattern}|$))|\Z)")
_BOOKKEEPING = (
    "batch_sizes", "use_cache", "no_cache", "bootstrap_iters", "numpy_seed", "torch_seed", "peft_sha", "delta_sha",
)  # fmt: skip
# The largest suites have a few thousand tasks, in groups four deep.
_MOST_MEMBERS = 500_000
_NO_TASK = TaskConfig.model_construct()


def _arguments_in(text: str) -> Iterator[tuple[str, str]]:
    """The keys and values of `pretrained=org/model,dtype=float16`."""
    position = 0
    while key := _KEY.search(text, position):
        position = next(found.start() for found in _BRACES_OR_END.finditer(text, key.end()) if found.lastgroup == "end")
        yield key[1], text[key.end() : position]


class _Config(Shape, extra="allow"):
    model: str = ""
    model_name: str = ""
    model_args: dict[str, Any] = {}
    gen_kwargs: dict[str, Any] = {}
    num_fewshot: Any = None
    limit: FiniteFloat = 0
    samples: Any = None
    description_dict: dict[str, Any] = {}
    model_revision: str = ""
    model_sha: str = ""
    model_dtype: str = ""
    model_num_parameters: Any = None
    batch_size: Any = None
    device: Any = None
    random_seed: Any = None
    fewshot_seed: Any = None

    @field_validator("model_args", "gen_kwargs", mode="before")
    @classmethod
    def _split(cls, arguments: Any) -> Any:
        if isinstance(arguments, str):
            return {key: typed(value) for key, value in _arguments_in(arguments)}
        return arguments


class _Sizes(Shape):
    original: NonNegativeInt = 0
    effective: NonNegativeInt = 0


class Run(Shape):
    results: dict[str, Any]
    groups: dict[str, Any] = {}
    group_subtasks: dict[str, list[str] | None] = {}
    configs: dict[str, TaskConfig] = {}
    versions: dict[str, Any] = {}
    shots: dict[str, Any] = Field(default={}, alias="n-shot")
    counts: dict[str, _Sizes] = Field(default={}, alias="n-samples")
    # The Python API returns the samples with the results.
    samples: dict[str, Any] = {}
    task_hashes: dict[str, Any] = {}
    higher_is_better: dict[str, dict[str, bool | None] | None] = {}
    config: _Config = _Config()
    model_name: str = ""
    date: str = ""
    git_hash: str = ""
    lm_eval_version: str = ""
    system_instruction: Any = None
    # Empty where a server applies its own template.
    chat_template: Any = None
    chat_template_sha: str = ""
    fewshot_as_multiturn: bool = False
    _members_visited: int = PrivateAttr(0)

    @cached_property
    def model(self) -> str | None:
        """`config.model` is only the backend."""
        given = [self.config.model_name, *(self.config.model_args.get(key) for key in _NAMING)]
        name = next(
            filter(None, [*given, self.model_name] if self._has_random_name else [self.model_name, *given]), None
        )
        return without_credentials(name) if isinstance(name, str) else None

    @property
    def _has_random_name(self) -> bool:
        arguments = self.config.model_args.values()
        return bool(_RANDOM_NAME.fullmatch(self.model_name)) and self.model_name not in map(str, arguments)

    @property
    def model_is_made_up(self) -> bool:
        """The harness draws a name when no argument gives one, and with its default seed always the same one."""
        return self._has_random_name and self.model == self.model_name

    @cached_property
    def _harness(self) -> str:
        keys = (key for scores in self.results.values() if isinstance(scores, dict) for key in scores)
        return f"lm-evaluation-harness {0.4 if self.configs or any(',' in key for key in keys) else 0.3}"

    @cached_property
    def _system_prompt(self) -> str | None:
        return hashed(self.system_instruction)

    def task(self, name: str) -> TaskConfig:
        return self.configs.get(name, _NO_TASK)

    def members(self, group: str) -> list[str]:
        """The tasks and groups directly in a group. A task has none."""
        if self.group_subtasks or group not in self.groups or group in self.configs:
            members = self.group_subtasks.get(group) or []
        else:
            # The first releases of 0.4 do not list a group's members.
            self._members_visited += len(self.configs)
            members = (
                [name for name, task in self.configs.items() if group in listed(task.group)]
                or [name for name in self.configs if name.startswith(f"{group}_")]
                or list(self.configs)
            )
        self._members_visited += len(members)
        if self._members_visited > _MOST_MEMBERS:
            raise TooLarge(f"The file's groups have more than {_MOST_MEMBERS:,} members in all.")
        return members

    def tree(self, task: str) -> tuple[list[str], list[str]]:
        """The groups and the tasks that a score is made of. A task is made of itself."""
        groups, leaves, seen, waiting = [], [], {task}, [task]
        while waiting:
            name = waiting.pop()
            if members := self.members(name):
                groups.append(name)
                waiting += [member for member in dict.fromkeys(members) if member not in seen]
                seen.update(members)
            else:
                leaves.append(name)
        return sorted(groups), sorted(leaves) or [task]

    def sizes(self, leaves: Iterable[str]) -> tuple[int | None, int | None]:
        """How many examples these tasks have, and how many were evaluated."""
        sizes = [self.counts.get(leaf) for leaf in leaves]
        known = [size for size in sizes if size and size.original and size.effective]
        if len(known) < len(sizes):
            return None, None
        most = int(self.config.limit)
        return sum(s.original for s in known), sum(min(s.effective, s.original, most or s.original) for s in known)

    def settings(self, task: str, groups: list[str], leaves: list[str]) -> Settings:
        config, tasks = self.config, [self.task(leaf) for leaf in leaves]
        # A group's own entry in `n-shot` says 0 whatever its tasks used.
        shots = _agreed(map(self._shots, leaves))
        size, examples = self.sizes(leaves)
        chat = bool(self.chat_template_sha) or self.chat_template not in (None, False)
        versions = [self.versions.get(group) for group in groups]
        settings = Settings()
        settings.add(
            Role.MEASUREMENT,
            {
                "harness": self._harness,
                "shots": shots,
                "subset": (examples if examples != size else None) if size else config.limit or None,
                "subset ids": self._subset_ids(leaves, partial=examples != size),
                "dataset id": _agreed(dataset_id(one.dataset_path) for one in tasks),
                "dataset config": _agreed(None if one.dataset_name == "default" else one.dataset_name for one in tasks),
                "dataset options": _combined([one.dataset_options for one in tasks]),
                "task version": _agreed(typed(self.versions.get(leaf)) for leaf in leaves),
                "group version": _agreed([None if v == "N/A" else typed(v) for v in versions] or [None]),
                "subtasks": hashed(leaves) if groups else None,
                "split": _agreed(one.test_split or one.validation_split for one in tasks),
                "fewshot split": _agreed(one.examples_split for one in tasks) if shots else None,
                "prompt": _combined([one.prompt for one in tasks]) or hashed(config.description_dict.get(task)),
                "scoring": _combined([one.scoring for one in tasks]),
                "repeats": _agreed(None if typed(one.repeats) == 1 else one.repeats for one in tasks),
                "system prompt": self._system_prompt,
                # That a template was applied is the protocol. The template itself comes with each model.
                "chat template": chat or None,
                "fewshot as multiturn": (chat and self.fewshot_as_multiturn and shots != 0) or None,
            },
        )
        generating = [one for one in tasks if one.output_type == "generate_until"]
        generation = _merged([one.generation_kwargs | config.gen_kwargs for one in generating])
        settings.add_model_arguments("generation", generation, Role.MEASUREMENT)
        # Later releases copy the model's arguments into each task's metadata.
        metadata = _merged([one.metadata for one in tasks if isinstance(one.metadata, dict)])
        repeated = {"version", "num_fewshot", "tokenizer", *_NAMING, *config.model_args}
        settings.add_task_arguments("task", {key: value for key, value in metadata.items() if key not in repeated})
        settings.add_task_arguments("task", _merged([one.unknown_options for one in tasks]))
        self._add_model(settings)
        return settings

    def _subset_ids(self, leaves: list[str], *, partial: bool) -> str | None:
        """A limit takes the first documents. `--samples` takes any, and the file shows which only by a hash."""
        if chosen := self.config.samples:
            return hashed([chosen.get(leaf) for leaf in leaves] if isinstance(chosen, dict) else chosen)
        if not partial or self.config.limit:
            return None
        hashes = [self.task_hashes.get(leaf) for leaf in leaves]
        return hashed(hashes) if all(hashes) else unrecorded_subset(self.model, self.date, self.results.get(leaves[0]))

    def _shots(self, task: str) -> Any:
        stated = (self.shots.get(task), self.task(task).num_fewshot, self.config.num_fewshot, without_shots(task)[1])
        return next((typed(count) for count in stated if count is not None), None)

    def _add_model(self, settings: Settings) -> None:
        config = self.config
        arguments = {key: value for key, value in config.model_args.items() if key not in _NAMING and value != "auto"}
        revision = arguments.pop("revision", None) or config.model_revision
        base, parameters = config.model_args.get("pretrained"), number_of(config.model_num_parameters)
        settings.add(
            Role.METHOD,
            {
                "model revision": None if revision == "main" else revision,
                "base model": base if {"peft", "delta"} & config.model_args.keys() else None,
                "parameters": parameters if parameters and parameters > 0 else None,
                "model chat format": f"sha256:{self.chat_template_sha[:12]}" if self.chat_template_sha else None,
            },
        )
        settings.add_model_arguments("model", arguments, Role.CONDITION)
        unknown = {key: value for key, value in (config.model_extra or {}).items() if key not in _BOOKKEEPING}
        settings.add_model_arguments("run", unknown, Role.MEASUREMENT)
        settings.add(
            Role.NOTE,
            {
                "backend": config.model,
                "loaded as": config.model_dtype,
                "model commit": config.model_sha,
                "batch size": typed(config.batch_size),
                "device": config.device,
                "seed": config.random_seed,
                "fewshot seed": config.fewshot_seed,
                "git hash": self.git_hash,
                "library version": self.lm_eval_version,
            },
        )


def _agreed(values: Iterable[Any]) -> Any:
    """The value that a group's tasks share, or all their values in the order of the tasks' names."""
    held = list(values)
    return held if any(value != held[0] for value in held) else held[0]


def _combined(hashes: list[str | None]) -> str | None:
    return hashes[0] if len(hashes) == 1 else hashed(hashes)


def _merged(arguments: list[dict[str, Any]]) -> dict[str, Any]:
    keys = sorted({key for one in arguments for key in one})
    check_setting_count(len(keys))
    return {key: _agreed(one.get(key) for one in arguments) for key in keys}
