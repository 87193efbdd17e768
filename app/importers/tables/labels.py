"""What a name says besides the name: `Accuracy (%) ↑`, `DROP (F1, 3-shot)`, `GSM8K (8-shot CoT)`."""

import re
from functools import lru_cache
from typing import NamedTuple

from app.domain.directions import HIGHER, LOWER, is_average, is_score, known_direction
from app.domain.identity.known_benchmarks import known_benchmark
from app.domain.terms import Direction, Unit
from app.importers.findings import Setting
from app.importers.shots import SHOTS, shots_in, without_shots

_HIGHER = re.compile(r"[↑⬆]\ufe0f?|higher is better", re.IGNORECASE)
_LOWER = re.compile(r"[↓⬇]\ufe0f?|lower is better", re.IGNORECASE)
_PERCENT = re.compile(r"(?<=[(\[ ])(?:in )?%(?=[)\],]|$)|(?<=[A-Za-z])%$")
_SETUP = re.compile(
    r"shot|fine.?tun|supervised|\b(?:with|without|w/o?|dev|test|val|validation|split|setting|book|cot|extra)\b",
    re.IGNORECASE,
)
_WITH = r"(?:(?P<without>no|non|w/o|without)[- ]|(?:with|w/|\+) ?)"
_COT = re.compile(rf"-?(?<!\w){_WITH}?(?:cot|chain[- ]of[- ]thought)(?!\w)", re.IGNORECASE)
_TOOLS = re.compile(rf"(?<!\w){_WITH}tools?(?![\w ]*\w)", re.IGNORECASE)
_TRAILING_SETTINGS = re.compile(r"(?<=\w)(?:,? \w+-shot)?,? CoT$")
_BRACKETS = re.compile(r"(?<=\S) ?\(([^()]+)\)")
_AT_A_RANK = r"top[- ]?[0-9]+|[a-z]+@[0-9]+"
_KNOWN = "|".join(name.replace(" ", "[ _]") for name in HIGHER + LOWER)
_ENDS_IN_A_METRIC = re.compile(rf"(?<=[\w)+])[ _/]({_AT_A_RANK}|(?:{_KNOWN})(?:_norm|\.)?)$", re.IGNORECASE)
_TOTAL = r"(?:grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean|median|overall"
# GAIN, in capitals, is a method.
_DIFFERENCE = (
    r"(?:(?:relative|rel\.?|absolute|abs\.?|average|avg\.?|mean|[%↑↓]) ?)?"
    r"(?:(?:improvements?|improv|impr|(?!(?-i:GAIN))gains?|delta|diff|difference|change|reduction)"
    r"(?:\.? (?:vs|over|to|from|against|w\.?r\.?t)\b.*)?|[Δ∆△](?:[ _(%].*)?)|vs\.? .+"
)
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_DIFFERENCE})\W*(?:\(.*\))?", re.IGNORECASE)
# Pictures, and the link texts that stand for one. Signs such as † and ♠ may tell variants apart, and stay.
_ICONS = re.compile(
    r"[\U0001f300-\U0001faff⭐✨][\ufe0f\u200d]*|(?<!\S):[a-z_]+:(?!\S)|\[(?:paper|code|link|hf|model|weights|demo)\]",
    re.IGNORECASE,
)


class MetricLabel(NamedTuple):
    name: str
    unit: Unit | None = None
    direction: Direction | None = None


class BenchmarkLabel(NamedTuple):
    name: str
    metric: MetricLabel
    settings: tuple[Setting, ...] = ()


def split_settings(text: str) -> tuple[str, tuple[Setting, ...]]:
    """A text such as `86.4 (5-shot CoT)`, as the rest of it and the settings that it states."""
    lowered = text.lower()
    if "ot" not in lowered and "tool" not in lowered and "thought" not in lowered:
        return text, ()
    settings = []
    if (shots := shots_in(text)) is not None:
        text = SHOTS.sub("", text)
        settings.append(Setting("shots", shots))
    for pattern, key, yes, no in ((_COT, "prompting", "CoT", "no CoT"), (_TOOLS, "tools", True, "none")):
        if found := pattern.search(text):
            text = pattern.sub("", text)
            settings.append(Setting(key, no if found["without"] else yes))
    return (_tidy(text), tuple(settings)) if settings else (text, ())


@lru_cache(maxsize=1 << 12)
def metric_label(text: str) -> MetricLabel:
    higher, lower = _HIGHER.search(text), _LOWER.search(text)
    direction = None if bool(higher) == bool(lower) else Direction.HIGHER if higher else Direction.LOWER
    name, percent = _PERCENT.subn("", _HIGHER.sub("", _LOWER.sub("", text)).strip() if direction else text)
    return MetricLabel(_tidy(name) if name != text else name, Unit.PERCENT if percent else None, direction)


@lru_cache(maxsize=1 << 12)
def benchmark_label(text: str, metric_in_brackets: bool = False) -> BenchmarkLabel:
    """A benchmark's plain name. What its brackets hold stays in the name unless it is a setting or a metric.

    With `metric_in_brackets`, the last brackets hold the metric, whatever it is called.
    """
    # A leading dash indents the parts of a suite.
    marked = metric_label(text.removeprefix("- "))
    name, metric, settings = marked.name, "", list[Setting]()
    for found in reversed(list(_BRACKETS.finditer(name))):
        inside, stated = split_settings(found[1])
        parts = [part.strip() for part in inside.split(",") if part.strip()]
        named = parts if metric_in_brackets else [part for part in parts if _is_metric_of_benchmark(part)]
        if named and not metric and (metric_in_brackets or len(named) == 1):
            metric, parts = ", ".join(named), [part for part in parts if part not in named]
        elif not stated:
            continue
        settings += stated
        name = name[: found.start()] + (f" ({', '.join(parts)})" if parts else "") + name[found.end() :]
    if trailing := _TRAILING_SETTINGS.search(name):
        name, settings = name[: trailing.start()], [*settings, *split_settings(trailing.group())[1]]
    name, shots = without_shots(name)
    settings += [] if shots is None else [Setting("shots", shots)]
    return BenchmarkLabel(name or text, MetricLabel(metric, marked.unit, marked.direction), tuple(settings))


def _is_metric_of_benchmark(part: str) -> bool:
    """`Quiz (overall)` and `Quiz (real time)` name a part of a benchmark."""
    return bool(known_direction(part).sign) and not is_average(part) and (is_score(part) or " " not in part)


def is_known_benchmark(label: str) -> bool:
    """Whether a header names a well-known benchmark, perhaps with its metric or settings."""
    name = benchmark_label(label).name
    return known_benchmark((split_metric(name) or (name,))[0]) is not None


def names_a_metric(text: str) -> bool:
    return bool(known_direction(text).sign or re.fullmatch(_AT_A_RANK, text, re.IGNORECASE)) and not is_average(text)


def split_metric(header: str) -> tuple[str, str] | None:
    """`SQuAD F1` and `mmlu/acc_norm`, as what was measured and the metric."""
    found = _ENDS_IN_A_METRIC.search(header)
    return (header[: found.start()], found[1]) if found and not names_a_metric(header[: found.start()]) else None


def describes_setup(text: str) -> bool:
    """Whether a title speaks of how results were obtained ("Fine-tuned"), not of a family of methods ("CNNs")."""
    return bool(_SETUP.search(text))


@lru_cache(maxsize=1 << 12)
def is_summary(text: str) -> bool:
    """Whether a name stands for a total, an average or a difference of other results."""
    return bool(_SUMMARY.fullmatch(text))


def without_icons(name: str) -> str:
    bare, icons = _ICONS.subn("", name)
    return (_tidy(bare) if icons else "") or name


def _tidy(text: str) -> str:
    """Closes the gaps that taking a part out has left."""
    text = re.sub(r"([(\[])[ ,;]+", r"\1", " ".join(text.split()))
    text = re.sub(r"[ ,;]{1,5}([)\]])", r"\1", text)
    return " ".join(re.sub(r"\(\)|\[\]|\^?\{\}", "", text).split()).strip(" ,;_")
