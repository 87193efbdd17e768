"""The publisher in front of a name, as in `meta-llama/Llama-3.1-8B`."""

import re
from typing import NamedTuple

from app.domain.names import fold

# Each line is one publisher, under the names that hubs and APIs give it.
_PUBLISHERS = """
    meta meta-llama facebook facebookai codellama
    openai openai-community
    google google-bert google-t5 gemini deepmind
    anthropic
    qwen alibaba alibaba-nlp
    deepseek deepseek-ai
    mistral mistralai
    moonshot moonshotai
    xai x-ai
    cohere cohereforai coherelabs
    ibm ibm-granite
    ai21 ai21labs
    zai zai-org z-ai thudm zhipu
    minimax minimaxai
    tii tiiuae
    huggingface huggingfaceh4 huggingfacetb
    microsoft
    amazon
    apple
    nvidia
    allenai
    eleutherai
    bigscience
    bigcode
    databricks
    mosaicml
    stabilityai
    salesforce
    snowflake
    nousresearch
    lmsys
    01-ai
    internlm
    baichuan-inc
    openbmb
    upstage
    writer
    baai
    intfloat
    jinaai
    nomic-ai
    sentence-transformers
    state-spaces
    laion
    cais
    tiger-lab
    idavidrein
    princeton-nlp
    stanfordnlp
"""
_KNOWN = {fold(name): line.split()[0] for line in _PUBLISHERS.splitlines() for name in line.split()}
# The makers of the families that others copy, convert and serve.
_MAKERS = {
    "llama": "meta",
    "gpt": "openai",
    "o": "openai",
    "gemini": "google",
    "gemma": "google",
    "palm": "google",
    "claude": "anthropic",
    "phi": "microsoft",
    "qwen": "qwen",
    "grok": "xai",
    "nova": "amazon",
    "granite": "ibm",
    "command": "cohere",
    "kimi": "moonshot",
    "mistral": "mistral",
    "mixtral": "mistral",
    "deepseek": "deepseek",
    "nemotron": "nvidia",
    "jamba": "ai21",
}
# They serve, convert or copy what others publish.
_HOSTS = re.compile(
    "hf|vllm|sglang|openrouter|together(?: ai)?|fireworks(?: ai)?|groq|azure(?: ?ai)?|bedrock.*|vertex(?: ai)?"
    "|perplexity|deepinfra|replicate|unsloth|thebloke|bartowski|models?|results?|local"
)
# A family's name with nothing but a version, a size and a tuning: nothing of another publisher's own.
_PLAIN_MODEL = re.compile(r"[a-z]+(?:[ 0-9.]|(?<=[0-9])[xbm]|v(?=[0-9])|instruct|chat|base|it|hf)*")
# Before a slash, these say how a model was trained or run, and not who published it.
_NO_PUBLISHER = re.compile(
    r"agent|openhands|checkpoint|output|tuned|pruned|distilled|quantized|ablation|baseline|^(?:run|exp|seed|v) ?[0-9]"
    r"|\b(?:w|q?lora|sft|[dp]po|grpo|rlhf|rag|cot|react|gguf|awq|gptq|ollama|mlx|ensemble|base|ours|teacher|student)\b"
)
_HUB_ID = re.compile(r"([A-Za-z0-9][\w.-]+?)(?:/|__)([A-Za-z][^/]+)")
_SIZE = re.compile(r"[0-9][bm]\b")
_VERSIONED = re.compile("[0-9-]")
_FAMILY = re.compile("[a-z]+")
_AFTER_MAKER = re.compile("[ :.]")


class Published(NamedTuple):
    publisher: str | None
    name: str
    # Whether the prefix surely says only who made it. `unsloth/Llama-3-8B` may be an altered copy.
    certain: bool = True


def split_host(name: str) -> tuple[str | None, str]:
    """The host in front of a publisher, as in `openrouter/openai/gpt-4o`, and the rest of the name."""
    host, _, rest = name.partition("/")
    return (fold(host), rest) if _HOSTS.fullmatch(fold(host)) and _HUB_ID.fullmatch(rest) else (None, name)


def maker_of(name: str) -> str | None:
    """Who makes the well-known family that a name without a publisher starts with."""
    return _MAKERS.get(_family(fold(name)))


def split_publisher(name: str) -> Published:
    """A method's publisher, and the rest of its name."""
    hub = _HUB_ID.fullmatch(name.strip())
    if hub is None or _NO_PUBLISHER.search(prefix := fold(hub[1])):
        return _named_maker(name)
    rest = _named_maker(hub[2]).name
    if publisher := _KNOWN.get(prefix):
        copied = maker_of(rest) not in (None, publisher) and _PLAIN_MODEL.fullmatch(fold(rest))
        return Published(publisher, rest, certain=not copied)
    # `BERT/RoBERTa`, `ViT-B/Swin` and `Llama-7B/Mistral-7B` are two models.
    sized = bool(_SIZE.search(fold(rest)))
    if " " in hub[2] or _SIZE.search(prefix) or _family(prefix) in _MAKERS or not (sized or hub[1].islower()):
        return Published(None, name)
    if not sized and not _VERSIONED.search(hub[2]):
        return Published(None, name)
    return Published(prefix, rest, certain=sized and not maker_of(rest) and not _HOSTS.fullmatch(prefix))


def split_dataset_publisher(name: str) -> Published:
    """The same for a dataset, where only a known publisher counts: `CNN/DailyMail` and `livebench/math` have none."""
    hub = _HUB_ID.fullmatch(name.strip())
    return Published(_KNOWN[fold(hub[1])], hub[2]) if hub and fold(hub[1]) in _KNOWN else Published(None, name)


def _named_maker(name: str) -> Published:
    """A maker in front of its own family needs no slash: `Meta-Llama-3`, `OpenAI o1`, `Anthropic: Claude 3`."""
    first, _, rest = _AFTER_MAKER.sub(" ", fold(name), 1).partition(" ")
    maker = _KNOWN.get(first)
    if maker and first not in _MAKERS and maker_of(rest) == maker:
        return Published(maker, rest)
    return Published(None, name)


def _family(text: str) -> str:
    return found[0] if (found := _FAMILY.match(text)) else ""
