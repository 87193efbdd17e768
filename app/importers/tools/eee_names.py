"""Which benchmark and metric an Every Eval Ever result is about.

Its `evaluation_name` may be a benchmark, a slice of one, a metric or a scorer. A slice becomes a benchmark of its own,
`Benchmark (slice)`, and so does any name that cannot be told from one: that way two datasets never share a board.
"""

import re
from collections.abc import Iterable

from app.domain.names import fold
from app.importers.tools.eee_record import Entry, Evaluation
from app.importers.tools.eee_scores import unit_to_name

_SUMMARY = re.compile(r"(?:overall|mean|average|total)?(?: ?(?:score|win rate|accuracy))?|all")
_METRIC_ON = re.compile(r"(?:overall )?(?P<metric>[^\n]{1,40}?) on (?P<subject>.*)", re.IGNORECASE | re.DOTALL)
_ONE_METRIC = re.compile(r"(?P<metric>[\w@.-]{1,40})(?: \(filter: (?P<filter>[^()]*)\))?")


def is_one_benchmark(record: Evaluation, entries: Iterable[Entry]) -> bool:
    """A record with a result named as its collection is about that benchmark, and its other results are slices."""
    return any(fold(entry.evaluation_name) == fold(record.collection) for entry in entries)


def benchmark_of(record: Evaluation, entry: Entry, *, one_benchmark: bool) -> str:
    name, stated = entry.evaluation_name.strip(), record.data(entry).dataset_name
    # Some records name the page that their figures were taken from.
    dataset = "" if "leaderboard" in fold(stated).split() and fold(stated) != fold(name) else stated
    whole = dataset.rpartition("/")[2] or record.collection
    metric, description = entry.metric_config.metric_name, entry.metric_config.evaluation_description
    if record.scorer(entry) or _is_summary(name) or fold(name).endswith(f".{fold(whole)}"):
        return whole
    if joined := _joined(entry):
        return joined[0]
    for stem in (dataset, whole, record.collection):
        if found := _starting(stem).match(name):
            base, rest = found.group(), name[found.end() :]
            rest = _starting(stem).sub("", rest.strip(" -_:/."), count=1).strip(" -_:/.")
            rest = rest[1:-1] if re.fullmatch(r"\([^()]*\)", rest) else rest
            of_metric = fold(rest) == fold(metric) or f"(filter: {rest})" in description
            return base if _is_summary(rest) or of_metric else f"{base} ({rest})"
    if fold(name) == fold(metric):
        return whole
    described = _METRIC_ON.match(description)
    if not dataset and not one_benchmark and described and fold(described["subject"]) == fold(name):
        return name
    return f"{whole} ({name})" if whole else name


def metric_of(entry: Entry, benchmark: str) -> str:
    config, name = entry.metric_config, entry.evaluation_name.strip()
    metric = _metric(entry, benchmark)
    # HELM has a "Mean score" on each of its tabs.
    if _is_summary(name) and isinstance(tab := entry.score_details.details.get("tab"), str):
        metric = f"{metric} ({tab})"
    unsaid = [f"{key}={value}" for key, value in config.metric_parameters.items() if str(value) not in metric]
    unsaid += filter(None, [unit_to_name(config.metric_unit, metric)])
    return f"{metric} ({', '.join(unsaid)})" if unsaid else metric


def _metric(entry: Entry, benchmark: str) -> str:
    config, name = entry.metric_config, entry.evaluation_name.strip()
    description = config.evaluation_description.strip()
    subject = benchmark.partition(" (")[0]
    if config.metric_name and not _starting(subject).match(config.metric_name):
        return config.metric_name
    if joined := _joined(entry):
        return joined[1]
    if config.metric_name and fold(config.metric_name) != fold(name):
        return config.metric_name
    if config.metric_kind:
        return config.metric_kind
    if found := _METRIC_ON.match(description):
        return found["metric"]
    if (found := _ONE_METRIC.fullmatch(description)) and fold(description) not in (fold(name), fold(subject)):
        return found["metric"] if found["filter"] in (None, "none") else f"{found['metric']} ({found['filter']})"
    if name and _is_summary(name):
        return name
    return "Accuracy" if re.search(r"\baccuracy\b", description, re.IGNORECASE) else config.metric_id or "Score"


def _joined(entry: Entry) -> tuple[str, str] | None:
    """HELM writes `Benchmark - Metric`, with the benchmark alone on the first line of the description."""
    benchmark, dash, metric = entry.evaluation_name.rpartition(" - ")
    heading, _, rest = entry.metric_config.evaluation_description.partition("\n")
    return (benchmark, metric) if dash and rest and fold(heading) == fold(benchmark) else None


def _is_summary(name: str) -> bool:
    return bool(_SUMMARY.fullmatch(fold(name)))


def _starting(stem: str) -> re.Pattern[str]:
    """Matches a name that starts with these words, however they are separated."""
    words = r"[\s_-]*".join(map(re.escape, re.findall(r"[^\s_-]+", stem[:200])))
    return re.compile(rf"^{words}(?=$|[\s_:/(-]|\.[a-z])" if words else "(?!)", re.IGNORECASE)
