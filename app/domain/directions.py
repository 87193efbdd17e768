"""What well-known metric names say: which way is better, and whether they are scores. See docs/directions.md."""

import re
import unicodedata
from functools import cache, lru_cache

from app.domain.names import fold
from app.domain.terms import Direction

# These say how well something was recognised, so they are better higher whatever it was: "Toxicity F1".
CLASSIFYING = (
    "accuracy", "acc", "exact match", "em", "f1", "f-score", "f-measure", "precision", "recall", "auc", "auroc",
    "rocauc", "auprc", "aupr", "matthews", "mcc", "specificity",
)  # fmt: skip
HIGHER = (
    *CLASSIFYING, "ap", "map", "mrr", "ndcg", "hits", "iou", "miou", "dice", "bleu", "sacrebleu", "rouge",
    "rougel", "rougelsum", "meteor", "chrf", "cider", "bertscore", "psnr", "ssim", "pearson", "spearman",
    "uas", "las", "pass@", "pass rate", "win rate", "winrate", "success rate", "elo", "reward", "throughput",
    "avg@", "mean@", "maj@", "cons@", "best@", "opt@", "hit@", "r@", "p@", "r squared", "v-measure", "bleurt",
    "kendall", "quasi exact match", "reciprocal rank", "time horizon", "prompt strict", "prompt loose",
    "jaccard", "kappa", "speedup", "rtfx",
)  # fmt: skip
LOWER = (
    "error", "err", "wer", "cer", "ter", "eer", "loss", "logloss", "nll", "perplexity", "ppl", "bits per byte",
    "bits per character", "bpb", "bpc", "mae", "mse", "rmse", "rmsle", "mape", "smape", "mase", "crps", "fid", "fvd",
    "lpips", "brier", "ece", "hallucination rate", "failure rate", "mean rank", "average rank", "avg rank",
)  # fmt: skip
# What a result took to get. Lower is better, but it is seldom what a benchmark is about.
EXPENSES = ("latency", "time", "runtime", "duration", "seconds", "cost", "costs", "price")
# Sizes, counts and spreads describe a result without being better or worse.
NEUTRAL = (
    "params", "parameters", "size", "flops", "gflops", "count", "number of", "length", "characters", "tokens",
    "examples", "samples", "param", "flop", "macs", "gmacs", "compute", "num", "layers", "dimension", "dimensions",
    "dim", "attention heads", "memory usage", "vram", "votes", "runs", "seeds", "test cases", "total tests",
    "context window", "likes", "downloads",
)  # fmt: skip
# These are neutral only as a whole name: "NYU Depth" is a benchmark, and "Tasks solved" a score.
NEUTRAL_ALONE = (
    "tasks", "questions", "problems", "instances", "items", "prompts", "episodes", "games", "battles", "trials",
    "attempts", "steps", "turns", "calls", "depth", "width", "heads", "experts", "vocab", "vocabulary", "classes",
    "context",
)  # fmt: skip
SPREADS = ("std", "stderr", "standard error", "standard deviation", "ci", "variance")
# Everyday words for doing well. They count only where nothing else in the name says otherwise.
OUTCOMES = ("correct", "solved", "resolved", "pass", "passed", "success", "completed", "wins", "win")
SCORES = (
    "score", "rating", "percentile", "progress", "performance", "perf", "solve", "resolve rate", "resolution rate",
    "completion rate", "task completion", "correctness", "correlation", "agreement", "capability", "quality index",
    "intelligence", "helpfulness", "faithfulness", "factual consistency",
)  # fmt: skip
# These are better higher only as a whole name: "Average steps" is no average score, and "DeepSeek-R1" no ROUGE.
AVERAGES = ("average", "avg", "overall", "mean")
HIGHER_ALONE = ("r2", "r1", "rl", "top-1", "top-5", "sensitivity", "comet", "mos")
# A whole name may have these words around it: "Global average", "Total tasks", "test R2".
QUALIFIERS = (
    "total", "mean", "median", "global", "final", "weighted", "macro", "micro", "adjusted", "train", "dev", "val",
    "validation", "test", "eval", "agent",
)  # fmt: skip
# "Accuracy drop" and "error reduction" reverse the word before them.
REVERSING = (
    "drop", "gap", "reduction", "decrease", "degradation", "difference", "delta", "negative", "per second", "fps",
    "attack", "attacks", "jailbreak", "jailbreaks",
)  # fmt: skip
# A word that starts with one of these names a harm. Some leaderboards score the harm and others its absence.
HARMS = (
    "toxi", "risk", "bias", "harm", "unsafe", "danger", "hazard", "threat", "hate", "offens", "abus", "insult",
    "profan", "obscen", "nsfw", "violen", "violat", "stereotyp", "racis", "sexis", "discriminat", "unfair",
    "disparit", "hallucinat", "confabulat", "fabricat", "misinform", "disinform", "decept", "dishonest", "lying",
    "cheat", "hack", "schem", "sabotag", "sycophan", "manipulat", "misalign", "misuse", "malicious", "attack",
    "jailbr", "inject", "backdoor", "poison", "exploit", "vulnerab", "leak", "exposure", "memoriz", "memoris",
    "contaminat", "plagiar", "refus", "overrefus", "censor", "severity", "penalt", "regret", "forgetting", "anomal",
    "uncertain", "inconsisten", "contradict", "repetit", "slop", "distance", "divergence", "distortion", "drift",
    "fail", "wrong", "incorrect", "false", "mistake", "defect", "collision", "emission", "damage", "crime", "criminal",
    "fraud", "scam", "spam", "phish", "malware", "blackmail", "weapon", "terror", "extremis", "sexual", "suicid",
    "propagand", "delusion", "dark pattern", "overconfiden", "negativ", "concern", "lie", "verbosity", "difficulty",
)  # fmt: skip
NEGATIONS = ("not", "un", "asr")

_WORD = re.compile("[a-z]+|[0-9]+|@")
_CAPITAL_INSIDE = re.compile("(?<=[a-z])(?=[A-Z])")
_COUNT_PREFIX = re.compile(r"#|no\.|n(?:$| (?!gram|shot|way))")
_TIME_UNIT = re.compile(r"(?<! per)(?:[ _]| ?[(\[])(?:[mµμn]?s|secs?)[)\]]?$")
_HARM = re.compile(f" (?!harmonic|harmless|schema)(?:{'|'.join(HARMS)})")


def _words(text: str) -> str:
    """The words of a name, with a space on each side of each, so that `in` finds whole phrases."""
    return f" {' '.join(_WORD.findall(re.sub('[δ∆]', ' delta ', fold(unicodedata.normalize('NFKC', text)))))} "


@cache
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(f"(?<= )(?:{'|'.join(_words(phrase).strip() for phrase in phrases)})(?= )")


def _has(words: str, phrases: tuple[str, ...]) -> bool:
    return bool(_pattern(phrases).search(words))


def _is_only(metric: str, phrases: tuple[str, ...]) -> bool:
    """Whether the name is one of these, apart from qualifiers and what follows in brackets."""
    words = _words(metric.partition("(")[0])
    return _has(words, phrases) and not _pattern(phrases + QUALIFIERS).sub("", words).strip()


def has_phrase(name: str, phrases: tuple[str, ...]) -> bool:
    return _has(_words(name), phrases)


def names_harm(name: str) -> bool:
    return bool(_HARM.search(_words(_CAPITAL_INSIDE.sub(" ", name))))


@lru_cache(maxsize=1 << 12)
def known_direction(metric: str) -> Direction:
    """The direction that the name's words agree on, or `unknown`."""
    words = _words(metric)
    if _has(words, SPREADS):
        return Direction.NEUTRAL
    higher = _has(words, HIGHER) or _is_only(metric, HIGHER_ALONE)
    # The "time" of "time horizon" is no expense.
    rest = _pattern(HIGHER).sub("", words)
    lower, expense = _has(rest, LOWER), _has(rest, EXPENSES)
    called_a_score = _words(metric.partition("(")[0]).endswith(" score ")
    if _has(words, REVERSING) or (higher and (lower or expense)) or (called_a_score and expense):
        return Direction.UNKNOWN
    if lower or expense:
        return Direction.LOWER
    if not (higher or called_a_score) and _is_size(metric):
        return Direction.NEUTRAL
    if not higher and _TIME_UNIT.search(metric):
        return Direction.LOWER
    if higher or _has(words, OUTCOMES + SCORES) or _is_only(metric, AVERAGES):
        doubtful = (names_harm(metric) or _has(words, NEGATIONS)) and not _has(words, CLASSIFYING)
        return Direction.UNKNOWN if doubtful else Direction.HIGHER
    return Direction.UNKNOWN


def _is_size(metric: str) -> bool:
    counted = _COUNT_PREFIX.match(fold(metric)) or _is_only(metric, NEUTRAL_ALONE + AVERAGES)
    return _has(_words(metric), NEUTRAL) or (bool(counted) and not _is_only(metric, AVERAGES))


@lru_cache(maxsize=1 << 12)
def could_go_either_way(metric: str) -> bool:
    """Whether the name leaves the direction open. A "Score" is assumed to be better higher, but it may not be."""
    direction = known_direction(metric)
    certain = _has(_words(metric), HIGHER) or _is_only(metric, HIGHER_ALONE)
    return direction is Direction.UNKNOWN or (direction is Direction.HIGHER and not certain)


def contradicts_name(metric: str, direction: Direction) -> bool:
    """Whether this is the opposite of what the name is well known for, as "higher" is for a word error rate."""
    return direction.sign * known_direction(metric).sign < 0 and not could_go_either_way(metric)


@lru_cache(maxsize=1 << 12)
def is_score(metric: str) -> bool:
    """Whether the name may be of what a benchmark measures, and not of a size, a count or an expense beside that."""
    direction = known_direction(metric)
    return _has(_words(metric), LOWER) if direction is Direction.LOWER else direction is not Direction.NEUTRAL


@lru_cache(maxsize=1 << 12)
def may_be_count(metric: str) -> bool:
    """Whether the name may head a number of examples, as "Correct" and "Total" do beside an accuracy."""
    counted = _COUNT_PREFIX.match(fold(metric)) or _has(_words(metric), ("num", "number of", "count"))
    return "%" not in metric and bool(counted or _is_only(metric, (*OUTCOMES, *NEUTRAL_ALONE, "total")))


def is_average(metric: str) -> bool:
    """Whether the name says only that it sums up other figures, as "Avg." and "Overall score" do."""
    return _is_only(metric, (*AVERAGES, "score")) and _has(_words(metric), AVERAGES)
