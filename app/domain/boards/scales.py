"""Metrics that are never a percentage or a fraction. docs/directions.md lists them."""

import re

from app.domain.directions import has_phrase, is_score

UNBOUNDED = (
    "perplexity", "ppl", "bits per byte", "bits per character", "bpb", "bpc", "loss", "logloss", "nll", "mae", "mse",
    "rmse", "rmsle", "mase", "crps", "fid", "fvd", "psnr", "elo", "rating", "arena score", "reward", "throughput",
    "per second", "fps", "time horizon", "mean rank", "average rank", "avg rank", "distance",
)  # fmt: skip
_OWN_UNIT = re.compile(r"[(\[](?:[mµμn]?s|sec|min|minutes|h|hours|[kcm]?m|[KMGT]i?B|dB|USD|\$|\w+/s)[)\]]")


def can_be_share(metric: str) -> bool:
    """Whether values under this name may be percentages or fractions."""
    return is_score(metric) and not has_phrase(metric, UNBOUNDED) and not _OWN_UNIT.search(metric)
