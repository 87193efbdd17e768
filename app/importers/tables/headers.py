"""What a header says about its column, before any cell is looked at. docs/table-formats.md lists these names."""

import re
from functools import lru_cache

from app.domain.terms import Role
from app.schemas.imports.table_options import ColumnKind

# Where several columns could name the same thing, the name that comes first here wins.
NAMES: dict[ColumnKind, tuple[str, ...]] = {
    ColumnKind.METHOD: (
        "method", "model", "system", "approach", "agent", "llm", "modell", "modèle", "modelo", "模型", "model id",
        "submission", "model version", "name", "full name", "display name", "algorithm", "architecture", "network",
        "checkpoint", "baseline", "experiment", "run", "team",
    ),
    ColumnKind.BENCHMARK: ("benchmark", "dataset", "data set", "corpus", "test set", "eval", "task", "groups",
                      "leaderboard", "datensatz"),
    ColumnKind.METRIC: ("metric", "measure", "evaluation metric", "eval metric", "metrik"),
    ColumnKind.VALUE: ("value", "metric value", "result", "score", "mean", "wert"),
    ColumnKind.DATE: (
        "date", "evaluation date", "date of evaluation", "eval date", "run date", "test date", "submission date",
        "date added", "datum", "timestamp", "paper date", "publication date", "published", "year", "release date",
        "start time", "end time",
    ),
    ColumnKind.PAPER: (
        "paper", "paper title", "paper source", "paper url", "paper link", "paper id", "publication", "reference",
        "citation", "arxiv", "arxiv id",
    ),
    ColumnKind.CODE: ("code", "code url", "code link", "github", "repository", "repo"),
    ColumnKind.SOURCE: ("evaluator", "evaluated by", "reported by", "source", "source link", "source url"),
    ColumnKind.UNIT: ("unit",),
    ColumnKind.DIRECTION: ("direction", "polarity", "higher is better", "lower is better"),
    ColumnKind.IGNORE: ("rank", "ranking", "#", "no", "index", "position", "place"),
}  # fmt: skip

# Columns that describe a result and cannot change it, beside those that the vocabulary knows.
NOTES = (
    "org", "company", "provider", "developer", "creator", "vendor", "lab", "institution", "affiliation", "author",
    "authors", "submitter", "submitted by", "user", "team", "licence", "license", "hub license", "accessibility",
    "model accessibility", "open source", "open weights", "venue", "conference", "dirname", "directory", "path",
    "file", "filename", "command", "commit", "versions", "uuid", "run", "trial", "state", "verified",
    "provenance", "comparability", "derived", "caveats", "knowledge cutoff", "download", "weights", "website",
    "created", "updated", "last updated", "modified", "submitted", "added", "released", "sweep", "hostname",
    "folder", "output dir", "out dir", "log dir", "save dir", "run dir", "output file", "result file", "results file",
    "experiment id", "run uuid", "user id", "artifact uri", "source type", "run status", "available on the hub",
    "flagged", "official providers",
)  # fmt: skip
NOTE_ENDINGS = (
    "url", "link", "links", "log", "logs", "viewer", "hash", "sha", "date", "at", "paper id", "org", "organization",
)  # fmt: skip
_HUBS = ("hf ", "hub ", "huggingface ", "hugging face ", "api ", "model ")
_NAMES_A_MODEL = ("model", "model id", "model name", "model path", "model repo")
COMMENT_ENDINGS = ("note", "notes", "comment", "comments", "remark", "remarks", "description")
OF_THE_METHOD = (
    "pretrained", "revision", "family", "model family", "model type", "model size", "size", "optimizer", "lr",
    "learning rate", "weight decay", "dropout", "epoch", "epochs", "step", "steps", "moe", "merged", "weight type",
)  # fmt: skip
# Text, even where it looks like a number.
IDENTIFIERS = ("version", "versions", "harness", "revision", "hash", "sha", "commit")
# A table with one of these was exported from a database, where each row stands by itself.
ROW_IDS = ("id", "run id", "uuid")
# Notes that tell the repeats of one run apart.
REPEAT_KEYS = ("seed", "run", "trial")
RUN_COUNTS = ("runs", "n runs", "num runs", "# runs", "seeds", "n seeds", "num seeds", "# seeds")
# Beside a long table's metric and value, these describe the model and are no further metrics.
ARCHITECTURE = ("layers", "dimension", "dimensions", "dim", "depth", "width", "heads", "experts")
# How a run ended, and the words for a run whose figures are no result.
STATUSES = ("status", "state", "run status")
UNFINISHED = (
    "failed", "failure", "fail", "error", "errored", "crashed", "killed", "cancelled", "canceled", "aborted",
    "timeout", "timed out", "oom", "preempted", "pruned", "running", "in progress", "scheduled", "pending", "queued",
)  # fmt: skip
# These head counts of a dataset's parts, and never a method's scores.
SPLITS = ("train", "training", "dev", "val", "valid", "validation", "test")
# How experiment trackers say what a column is. MLflow's own tags are bookkeeping, apart from the run's name.
PREFIX = re.compile(r"(?:(?P<value>metrics)|(?P<note>tags\.mlflow)|params|tags)\.(?=.)")
_EXAMPLE_COUNT = re.compile(
    r"n|total|n total|(?:(?:#|n|num|no of|number of|total) )?(?:test )?"
    r"(?:examples|samples|questions|problems|instances|items|tasks|cases|tests)(?: evaluated)?"
)
_UNIT = re.compile(r"[(\[](?:in )?([^\W\d][\w/]{0,11})[)\]]|[ _]([mµμn]?s|sec|min|[KMG]i?B|dB)(?: ?[↑↓])?$")
# These sort benchmarks into kinds, unless they part one benchmark.
CATEGORIES = ("category", "capability", "area", "domain", "task type")
# A title made of these words, above a well-known benchmark, only says what that tests. "Translated" would say more.
ABILITIES = {
    "general", "knowledge", "world", "reasoning", "commonsense", "common", "sense", "math", "maths", "mathematics",
    "mathematical", "code", "coding", "science", "stem", "language", "understanding", "reading", "comprehension", "qa",
    "question", "answering", "instruction", "following", "alignment", "agentic", "tasks", "benchmarks", "and",
}  # fmt: skip

# The phrase that marks a column as the uncertainty of another. The rest of the header names that other.
_SPREADS = {
    ColumnKind.STDERR: r"std ?err(?:or)?|standard errors?|bootstrap std|se$|sem$",
    ColumnKind.RUN_SD: r"run sd|(?:std|sd) (?:over|across) (?:runs|seeds)",
    ColumnKind.LOW: r"(?:ci|conf) (?:low|lower|lo)|lower (?:ci|bound)|^lower$",
    ColumnKind.HIGH: r"(?:ci|conf) (?:high|upper|hi)|upper (?:ci|bound)|^upper$",
    ColumnKind.PLUS_MINUS: r"std(?: ?dev)?|stdev|standard deviation|sd$|±|plus minus|ci(?: ?95)?$|margin of error",
}
# In a table with a row for each value, these describe that value.
BESIDE_A_VALUE = {
    "low": ColumnKind.LOW, "high": ColumnKind.HIGH, "level": ColumnKind.LEVEL,
    "examples": ColumnKind.EXAMPLES, "n": ColumnKind.EXAMPLES,
    "runs": ColumnKind.RUNS,
}  # fmt: skip

_KNOWN = {name: (holds, rank) for holds, names in NAMES.items() for rank, name in enumerate(names)}
_NAMING = (ColumnKind.METHOD, ColumnKind.BENCHMARK, ColumnKind.METRIC)


@lru_cache(maxsize=1 << 12)
def words(header: str) -> str:
    """A header as lower-case words, so that `metricName`, `Metric name` and `METRIC_NAME` are one."""
    spaced = re.sub("(?<=[a-z]{2})(?=[A-Z][a-z])", " ", header).replace("+/-", "±").replace("+-", "±")
    return " ".join(re.findall(r"[^\W_]+|[#±]", spaced.casefold()))


@lru_cache(maxsize=1 << 12)
def known_header(header: str) -> tuple[ColumnKind, int] | None:
    """What a column with this header usually holds, and its priority among such columns: the lowest wins."""
    name = words(header)
    bare = re.sub(" (?:name|names|label)$", "", name)
    if found := _KNOWN.get(name) or _KNOWN.get(bare) or _KNOWN.get(name.removesuffix("s")):
        return found
    # `Model (params)` and `Method / Backbone` still name the method.
    first = _KNOWN.get(words(re.split(r"[(/\\]", header)[0]))
    return first if first and first[0] in (*_NAMING, ColumnKind.DATE, ColumnKind.IGNORE) else None


def names_rows(header: str) -> bool:
    return (known := known_header(header)) is not None and known[0] in _NAMING


def spread_in(header: str) -> tuple[ColumnKind, str] | None:
    """The kind of uncertainty that a header names, and its other words."""
    for holds, pattern in _SPREADS.items():
        rest, found = re.subn(rf"(?<!\S)(?:{pattern})(?!\S)", "", words(header))
        if found:
            return holds, " ".join(rest.split())
    return None


def counts_examples(header: str) -> bool:
    return bool(_EXAMPLE_COUNT.fullmatch(words(header)))


def unit_in(header: str) -> str:
    """The `ms` of `Latency (ms)`, which the column's cells may repeat. Empty if there is none."""
    found = _UNIT.search(header)
    return found[1] or found[2] if found else ""


def ends_with(header: str, endings: tuple[str, ...]) -> bool:
    return f" {words(header)}".endswith(tuple(f" {ending}" for ending in endings))


def role_in_tables(header: str) -> Role | None:
    # lm-evaluation-harness prints how it took the answer out of a reply.
    if words(header) == "filter":
        return Role.MEASUREMENT
    if words(header) in OF_THE_METHOD or (ends_with(header, _NAMES_A_MODEL) and words(header).startswith(_HUBS)):
        return Role.METHOD
    return Role.NOTE if words(header) in NOTES or ends_with(header, NOTE_ENDINGS) else None
