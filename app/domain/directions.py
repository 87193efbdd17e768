"""The directions of well-known metric names. docs/directions.md lists this table."""

import re
from functools import lru_cache

from app.domain.names import fold
from app.domain.terms import Direction

HIGHER = (
    "accuracy", "acc", "exact match", "em", "f1", "f-score", "f-measure", "precision", "recall", "auc", "auroc",
    "rocauc", "auprc", "ap", "map", "mrr", "ndcg", "hits", "iou", "miou", "dice", "bleu", "sacrebleu", "rouge",
    "rougel", "rougelsum", "meteor", "chrf", "cider", "bertscore", "psnr", "ssim", "pearson", "spearman",
    "matthews", "mcc", "uas", "las", "pass@", "pass rate", "win rate", "winrate", "success rate", "elo", "reward",
    "throughput",
)  # fmt: skip
LOWER = (
    "error", "err", "wer", "cer", "loss", "perplexity", "ppl", "bits per byte", "bits per character", "bpb", "bpc",
    "mae", "mse", "rmse", "fid", "lpips", "brier", "ece", "hallucination rate",
)  # fmt: skip
# What a result took to get. Lower is better, but it is seldom what a benchmark is about.
EXPENSES = ("latency", "time", "runtime", "seconds", "cost", "price")
# Sizes, counts and spreads describe a result without being better or worse.
NEUTRAL = (
    "params", "parameters", "size", "flops", "gflops", "count", "number of", "length", "characters", "tokens",
    "examples", "samples", "param", "flop", "macs", "gmacs", "compute", "num",
    "votes", "runs", "seeds", "test cases", "total tests", "context window", "likes", "downloads",
)  # fmt: skip
SPREADS = ("std", "stderr", "standard error", "standard deviation")
# These are well known only as a whole name: a "Brier score" is no "score".
HIGHER_ALONE = ("score", "overall score", "mean score", "average score", "best score", "main score", "arena score")
# "Accuracy drop" and "error reduction" reverse the word before them.
REVERSING = (
    "drop", "gap", "reduction", "decrease", "degradation", "difference", "delta", "negative", "per second", "fps",
)  # fmt: skip


def _words(text: str) -> str:
    return f" {' '.join(re.findall('[a-z]+|[0-9]+|@', fold(text)))} "


@lru_cache(maxsize=1 << 12)
def known_direction(metric: str) -> Direction:
    """The direction that the name's words agree on, or `unknown`."""
    name = _words(metric)

    def mentions(phrases: tuple[str, ...]) -> bool:
        return any(_words(phrase) in name for phrase in phrases)

    if mentions(SPREADS):
        return Direction.NEUTRAL
    higher, lower = mentions(HIGHER), mentions(LOWER + EXPENSES)
    if mentions(REVERSING) or (higher and lower):
        return Direction.UNKNOWN
    if higher or lower:
        return Direction.HIGHER if higher else Direction.LOWER
    if mentions(NEUTRAL) or re.match(r"#|n(?:$| (?!gram|shot|way))", fold(metric)):
        return Direction.NEUTRAL
    return Direction.HIGHER if _is_generic(metric) else Direction.UNKNOWN


def _is_generic(metric: str) -> bool:
    return fold(metric).partition("(")[0] in HIGHER_ALONE


def could_go_either_way(metric: str) -> bool:
    """A "Score" is assumed to be better higher, but unlike an accuracy it may not be."""
    return known_direction(metric) is Direction.UNKNOWN or _is_generic(metric)


@lru_cache(maxsize=1 << 12)
def is_score(metric: str) -> bool:
    """Whether the name may be of what a benchmark measures, and not of a size, a count or an expense beside that."""
    direction = known_direction(metric)
    if direction is Direction.LOWER:
        return any(_words(phrase) in _words(metric) for phrase in LOWER)
    return direction is not Direction.NEUTRAL
