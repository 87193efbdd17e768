"""From the arguments that a tool recorded to settings, each with a role, and without credentials or long texts."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from app.domain.errors import TooLarge
from app.domain.figures import plain
from app.domain.names import Scalar, digest, fold, fold_value
from app.domain.terms import Role
from app.domain.vocabulary import canonical_key, known_role
from app.importers.credentials import holds_credential, is_credential, without_credentials
from app.importers.findings import Setting
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.limits import in_force

_LONGEST = 120
# Room for the name of a prompt, such as "5-shot CoT", or for a hash, but not for its text.
_LONGEST_PROMPT = 24
# A longer text is hashed without being searched for credentials.
_LONGEST_SHOWN = 2000
_HASH_LENGTH = 12
# Many arguments are null or bookkeeping, and make no setting.
_EXCESS = 5
# In characters. A run of ten thousand tasks repeats about ten million.
_MOST_REPEATED = 50_000_000
_UNRECORDED = "not recorded, run "


def _keys(text: str) -> frozenset[str]:
    return frozenset(map(fold, text.split()))


# Bookkeeping, whatever it is an argument of.
_NOTES = _keys("""
    seed random_seed fewshot_seed shuffle_seed numpy_seed torch_seed trust_remote_code device batch_size cache cache_dir
    base_url api_base max_connections max_retries verbose config_source output_path
""")
# How a model is loaded or reached. A task's `timeout` or `region` can change a score; a model's cannot.
_LOADING = _NOTES | _keys("""
    device_map parallelize use_accelerate device_map_option low_cpu_mem_usage offload_folder max_memory_per_gpu
    max_cpu_memory gpu_memory_utilization gpu_memory_utilisation swap_space gpus num_gpus devices tensor_parallel_size
    data_parallel_size pipeline_parallel_size tp_size dp_size mem_fraction_static enforce_eager enable_prefix_caching
    enable_chunked_prefill enable_expert_parallel distributed_executor_backend max_num_seqs max_num_batched_tokens
    disable_custom_all_reduce disable_log_stats attn_implementation use_safetensors load_format use_fast_tokenizer
    local_files_only download_dir cache_prompt use_cache logits_cache backend batch max_batch_size api_version endpoint
    host port region organization num_concurrent adaptive_connections timeout attempt_timeout client_timeout stream
    streaming verify_certificate tokenized_requests tokenizer_backend responses_api responses_store service_tier
    execution_command logprobs top_logprobs prompt_logprobs stream_idle_timeout reasoning_summary provider compile
    concurrent_requests parallel_calls_count api_max_retry api_retry_sleep api_retry_multiplier is_async model_parallel
    continuous_batching cache_implementation num_blocks block_size sampling_backend attention_backend org_to_bill
    chunked_prefill_size inference_server_address tp_plan max_lora_rank ca_cert_path
""")
# These say which model it is, and so differ between the models of one comparison.
_METHOD = _keys("""
    revision subfolder tokenizer tokenizer_revision tokenizer_path model_path gguf_file lora_local_path think_end_token
    reasoning reasoning_effort reasoning_mode effort inference_effort reasoning_tokens thinking_budget enable_thinking
    agent agent_name agent_scaffold agent_framework agent_organization scaffold tokenizer_mode eos_string
""")
# Giving one of these as false is the same as leaving it out.
_OFF_UNLESS_GIVEN = _keys("do_sample load_in_8bit load_in_4bit autogptq gptqmodel truncation truncate reasoning")

_TEXT_KEY = re.compile(r"prompt|template|message|instruction|feedback|rubric|question|answer|example")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,17})?")
_WORDS: dict[str, Scalar] = {"true": True, "false": False, "none": None, "null": None}


def typed(value: Any) -> Any:
    """An argument written as text, as the number or flag that it is. `1.10` and `007` stay text."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if _NUMBER.fullmatch(text) and text.removesuffix(".0") == plain(number := float(text)):
        return int(number) if number.is_integer() else number
    return _WORDS.get(text.lower(), text)


def hashed(value: Any) -> str | None:
    """Stands for a prompt or a structure: equal when they are, and showing nothing of them. None if it is empty."""
    content = _essence(value)
    return None if content is None else f"sha256:{digest(json.dumps(content, sort_keys=True), _HASH_LENGTH)}"


def unrecorded_subset(*run: Any) -> str:
    """A value for `subset ids` that only this run has, where a file does not show which examples it used."""
    return _UNRECORDED + digest(repr(run), _HASH_LENGTH)


def subset_warning(settings: "Settings", options: ImportOptions) -> Iterator[Notice]:
    unrecorded = any(setting.key == "subset ids" and str(setting.value).startswith(_UNRECORDED) for setting in settings)
    if unrecorded and not is_given("subset ids", options):
        message = (
            "The file does not show which of the examples were scored, so its result is ranked with no other. "
            "Give runs on the same examples the same --set 'subset ids=NAME'."
        )
        yield Notice(code="subset_not_recorded", message=message)


def is_given(key: str, options: ImportOptions) -> bool:
    """Whether the user supplies this setting with `--set`."""
    return any(canonical_key(pair.partition("=")[0]) == key for pair in options.set)


def check_setting_count(count: int) -> None:
    """Refuses a file with far more arguments than a result may have, before each task repeats them."""
    limits = in_force.get()
    if count > _EXCESS * limits.max_result_settings:
        raise TooLarge(f"The file gives a result more settings than {limits.describe('max_result_settings')}.")


def check_repetition(shared: object, results: int) -> None:
    """Refuses a file whose many results all share long arguments, which would be read again for each."""
    if results > 1 and len(repr(shared)) * results > _MOST_REPEATED:
        raise TooLarge(f"The file's {results:,} results share arguments far longer than an evaluation tool writes.")


def _essence(value: Any) -> Any:
    """A value without what differs between equal runs: credentials, seeds, memory addresses and empty defaults."""
    if isinstance(value, Mapping):
        kept = {str(key): _essence(item) for key, item in value.items() if _matters(str(key))}
        return {key: item for key, item in kept.items() if item is not None} or None
    if isinstance(value, list | tuple):
        items = [_essence(item) for item in value]
        return items if any(item is not None for item in items) else None
    if isinstance(value, str):
        return _ADDRESS.sub("", value) or None
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_bookkeeping(key: str) -> bool:
    """Whether an option is about loading or reaching a model, and so cannot change a score."""
    return fold(key) in _LOADING


def _matters(key: str) -> bool:
    return not is_credential(key) and fold(key) not in _NOTES


def _scalar(key: str, value: Any) -> Scalar:
    if isinstance(value, list) and all(isinstance(item, str | int | float) for item in value):
        text = ", ".join(map(str, value))
        return _scalar(key, text) if text.isprintable() else hashed(value)
    if isinstance(value, str):
        shown = without_credentials(_ADDRESS.sub("", value)) if len(value) <= _LONGEST_SHOWN else value
        longest = _LONGEST_PROMPT if _TEXT_KEY.search(key.lower()) else _LONGEST
        return hashed(value) if len(shown) > longest or not shown.isprintable() else shown
    if isinstance(value, float):
        return str(value) if not math.isfinite(value) else int(value) if value.is_integer() else value
    return value if value is None or isinstance(value, int) else hashed(value)


class Settings:
    """The settings of one result, gathered from several places in a file."""

    def __init__(self) -> None:
        self._held: dict[str, Setting] = {}
        # The arguments that were left out, whole or in part, as credentials.
        self.withheld: list[str] = []

    def __iter__(self) -> Iterator[Setting]:
        return iter(self._held.values())

    def __contains__(self, key: str) -> bool:
        return canonical_key(key) in self._held

    def add(self, role: Role, values: Mapping[str, Any]) -> None:
        """Settings that the reader knows. The first value given for a key stands."""
        for key, value in values.items():
            if (scalar := _scalar(key, value)) not in (None, ""):
                self._held.setdefault(canonical_key(key), Setting(key, scalar, role))

    def add_task_arguments(self, origin: str, arguments: Mapping[str, Any]) -> None:
        """The arguments of a task, a dataset or a scorer. When in doubt, they keep results apart."""
        check_setting_count(len(arguments))
        for key, value in arguments.items():
            self._add_argument(origin, key, value, Role.NOTE if fold(key) in _NOTES else Role.MEASUREMENT)

    def add_model_arguments(self, origin: str, arguments: Mapping[str, Any], otherwise: Role) -> None:
        """How a model was loaded and how it generated."""
        check_setting_count(len(arguments))
        for key, value in arguments.items():
            role = Role.NOTE if fold(key) in _LOADING else Role.METHOD if fold(key) in _METHOD else otherwise
            self._add_argument(origin, key, value, role)

    def _add_argument(self, origin: str, key: str, value: Any, role: Role) -> None:
        if holds_credential(key, value):
            self.withheld.append(without_credentials(key))
        off = value is False and (role is Role.NOTE or fold(key) in _OFF_UNLESS_GIVEN)
        if off or not key.strip() or is_credential(key):
            return
        known, held = known_role(key), self._held.get(canonical_key(key))
        # A task's `variant` is not a method's, and a grader's `temperature` is not the model's.
        misleading = known is not None and role.splits and not known.splits
        taken = held is not None and fold_value(held.value) != fold_value(_scalar(key, value))
        name = f"{origin} {key}" if misleading or taken else "shots" if canonical_key(key) == "shots" else key
        self.add(Role.MEASUREMENT if known_role(name) is Role.MEASUREMENT and role.splits else role, {name: value})
