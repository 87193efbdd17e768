"""The files that evaluation tools and other registries write."""

from app.importers.findings import Format
from app.importers.tools import (
    eee,
    helm,
    hf_card,
    hf_eval_results,
    inspect,
    lighteval,
    lm_eval,
    lm_eval_samples,
    mteb,
    pwc,
)

FORMATS: tuple[Format, ...] = (
    eee.FORMAT,
    inspect.FORMAT,
    lighteval.FORMAT,
    lm_eval.FORMAT,
    lm_eval_samples.FORMAT,
    helm.FORMAT,
    mteb.FORMAT,
    pwc.FORMAT,
    hf_card.FORMAT,
    hf_eval_results.FORMAT,
)
