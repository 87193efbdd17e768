"""A dataset's id on the Hugging Face Hub, which tells two datasets of one name apart."""

# The Hub gave its first datasets no owner, and later moved each to one. These are the moves, and the copies that
# lm-evaluation-harness switched to without changing its tasks. Any other owner may hold other data.
_MOVED = """
    abisee/cnn_dailymail allenai/ai2_arc allenai/math_qa allenai/openbookqa allenai/sciq allenai/social_i_qa
    allenai/swag allenai/winogrande aps/super_glue baber/piqa cambridgeltl/xcopa cimec/lambada
    cogcomp/mc_taco community-datasets/qa4mre edinburghnlp/xsum ehovy/race eriktks/conll2003 facebook/anli
    facebook/xnli fancyzhx/ag_news google-research-datasets/mbpp google-research-datasets/nq_open
    google-research-datasets/paws-x google/boolq iwslt/iwslt2017 lighteval/winograd_wsc lsdsem/story_cloze
    mandarjoshi/trivia_qa nyu-mll/blimp nyu-mll/glue openai/gsm8k openai/openai_humaneval openlifescienceai/medmcqa
    openslr/librispeech_asr rajpurkar/squad rajpurkar/squad_v2 regisss/math_qa rowan/hellaswag salesforce/wikitext
    stanfordnlp/imdb stanfordnlp/web_questions tau/commonsense_qa truthfulqa/truthful_qa ucinlp/drop wmt/wmt14
    wmt/wmt16 ybisk/piqa
"""
_SAME_AS = {id: id.partition("/")[2] for id in _MOVED.split()} | {
    "hails/mmlu_no_train": "cais/mmlu",
    "jannalu/crows_pairs_multilingual": "BigScienceBiasEval/crows_pairs_multilingual",
    "haerae-hub/csatqa": "EleutherAI/csatqa",
    "lighteval/siqa": "social_i_qa",
    "saylortwift/bbh": "lukaemon/bbh",
    "wis-k/instruction-following-eval": "google/IFEval",
}


def dataset_id(stated: str) -> str | None:
    """One id for a dataset before and after a well-known move: `openai/gsm8k` is `gsm8k`."""
    return _SAME_AS.get(stated.strip().lower(), stated.strip()) or None
