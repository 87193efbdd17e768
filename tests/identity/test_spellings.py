"""Which names are proposed, by their spelling alone. Most are real names; the verdicts are model-labelled."""

from dataclasses import replace

import pytest

from app.domain.identity.known_benchmarks import KNOWN_BENCHMARKS, likely_dataset_key, sure_dataset_key
from app.domain.identity.matching import propose
from app.domain.identity.method_names import read_method
from app.domain.identity.spellings import benchmark_key, likely_metric_key, metric_key
from app.services.identity.marks import MarkSheet
from app.services.identity.method_matches import SpelledMethod, add_traits, candidate_of
from app.storage.names import StoredName
from tests.samples import ROOT


def proposals(*names):
    sheet, methods = MarkSheet(), [SpelledMethod(StoredName(name, name), [read_method(name)]) for name in names]
    for method in methods:
        add_traits(sheet, method)
    found, _ = propose(replace(candidate_of(method), marks=sheet.of(method.stored.slug)) for method in methods)
    return [(proposal.confidence, {member.name for member in proposal.members}) for proposal in found]


def rows(text):
    return [line.strip().split(" | ") for line in text.strip().splitlines()]


def all_of(text):
    return [name for row in rows(text) for name in row]


SURE = """
    LLaMA3.1 405B | Llama 3.1 (405B) | meta-llama/Llama-3.1-405B | meta-llama/Meta-Llama-3.1-405B | Meta-Llama-3.1-405B
    Qwen2.5 72B-Inst. | Qwen2.5-72B-Instruct | Qwen/Qwen2.5-72B-Instruct | Qwen 2.5 (72B, Instruct)
    GPT-4o 0513 | gpt-4o-2024-05-13 | GPT-4o (2024/05/13) | GPT4o-20240513 | GPT-4o (May 13, 2024) | gpt-4o-13-05-2024
    Claude-3.5-Sonnet-1022 | claude-3-5-sonnet-20241022 | anthropic/claude-3.5-sonnet (22 Oct 2024)
    Gemini 2.5 Flash Preview (05-20) | gemini-2.5-flash-preview-0520
    Mistral Large (2407) | mistralai/mistral-large-2407 | Mistral Large (Jul '24) | Mistral Large (July 2024)
    command-r-08-2024 | Command R (2024-08)
    EleutherAI/pythia-160m | Pythia 160M | EleutherAI__pythia-160m
    acme/alder-7b | Alder (7B)
    Mixtral 8x7B | mixtral-8×7b | Mixtral 8 x 7B
    o3-mini (high) | o3-mini-high | OpenAI o3-mini [high]
    BiDAF + Self Attention (ensemble) | BiDAF+SelfAttention ensemble
    通义千问 2.5 | 通义千问（2.5）
    deepseek/deepseek-r1 | deepseek-ai/DeepSeek-R1
    DeepSeek-V3-0324 | DeepSeek-V3 (March 24th, 2025) | DeepSeek-V3 (3/24/2025) | DeepSeek-V3 (2025-3-24)
    claude-3-haiku@20240307 | Anthropic: Claude 3 Haiku (2024-03-07) | anthropic.claude-3-haiku-20240307
    gemini-1.5-pro-002 | Gemini 1.5 Pro (002)
    Pythia 1B | Pythia 1.0B
    Granite 3.1 - 8B - Instruct | ibm-granite/granite-3.1-8b-instruct | Granite 3.1 8B Instr.
    GPT-J (6B) | EleutherAI/gpt-j-6b
    Llama-3.1-Nemotron-70B | nvidia/Llama-3.1-Nemotron-70B
    Llama-4-Scout-17B-16E | Llama 4 Scout (17B, 16E)
"""
LIKELY = """
    Claude-Sonnet-3.5-1022 | Claude-3.5-Sonnet-1022
    Llama 3 Instruct 8B | Llama-3-8B-Instruct
    grok-4-1 | Grok 4.1
    Gemini 2.0 Flash | Gemini 2 Flash
    Llama-2-7b-hf | Llama 2 7B
    gemma-2-9b-it | Gemma 2 9B Instruct
    gpt-4-0125-preview | GPT-4 Preview (0125)
    unsloth/Llama-3-8B | Llama 3 8B
    NousResearch/Meta-Llama-3.1-8B | Llama 3.1 8B
    unsloth/SmolLM2-135M | SmolLM2 135M
    openrouter/openai/gpt-4o | GPT-4o
    hf/Qwen/Qwen2.5-7B | Qwen/Qwen2.5-7B
    ViT-B/16 | ViT-B-16
"""
APART = """
    Qwen3-1.7B | Qwen3-17B | Qwen3-1-7B | Qwen 31.7B | Qwen3-1.7M
    Llama 3.1 8B | Llama 3 18B | Llama 31 8B | Llama 3 1.8B | Llama 3.18B | Llama 3 8B | Llama 3.8B
    GPT-4o | GPT-4.0 | GPT-40 | GPT-4.1 | GPT-41 | GPT-4.10 | GPT-4 (1) | GPT-4o mini | GPT-o4
    Gemini 2.5 Pro (05-06) | Gemini 2.5 Pro (06-05) | Gemini 2.5 Pro 05-06-2025
    gpt-4o-2024-05-13 | gpt-4o-2024-08-06 | gpt-4o-2025-05-13 | gpt-4o-2024-05
    gemini-1.5-pro-001 | gemini-1.5-pro-002 | gemini-1.5-pro-1
    Command R | Command R+ | Command R* | Command R++ | Command R† | Command-R7B
    RuscaRL | RuscaRL + GEAR | RuscaRL GEAR | RuscaRL w/o GEAR | RuscaRL w/ GEAR | RuscaRL (-GEAR)
    Llama 2 7B | Llama 2 7B Chat | Llama 2 7B Instruct | Llama-2-7B-GPTQ | llama2:7b | Llama 2 7B (4-bit)
    Qwen3-235B-A22B | Qwen3-235B-A22B (non-thinking) | Qwen3-235B-A22B (thinking) | Qwen3-235B
    BERT | BERT (ensemble) | BERT- | BERT-L | BERT-S | BERTs | BERT' | BERT²
    RoBERTa | BERT/RoBERTa | BERT / RoBERTa large | RoBERTa large
    GPT-4o | SWE-agent/GPT-4o | OpenHands/GPT-4o
    Mistral-7B | Llama-7B/Mistral-7B | lora/Mistral-7B
    ResNet [50] | ResNet-50 | ResNet-5-0 | ResNet-50-D | ResNet-50-B
    ViT-B/16 | ViT-B/32 | ViT-L/16 | 16
    CNN-LSTM | LSTM-CNN
    gru | lstm/gru
    RoBERTa 355M | BERT/RoBERTa 355M
    BERT-large + GPT | BERT + GPT-large
    meta-llama/Llama-3-8B | NousResearch/Llama-3-8B | unsloth/Llama-3-8B
    google/t5-base | google/t5-large | Google T5 | T5
    文心一言 | 通义千问 | 通义万相
    मॉडल | मोडल | मडल
    C++ | C# | C
    Ours - attention | Ours (attention) | Ours + attention
    Ours (lr=1e-4) | Ours (lr=1e4) | Ours (t .5) | Ours (t 5)
    Alder-7B | pruned/Alder-7B | finetuned/Alder-7B | run1/Alder-7B | ReAct/Alder-7B
    hf/Qwen/Qwen2.5-7B | vllm/Qwen/Qwen2.5-7B
    MiniCPM-V-2 | MiniCPM-2
"""


@pytest.mark.parametrize("names", rows(SURE), ids=lambda names: names[0])
def test_differences_of_spelling_are_sure(names):
    assert proposals(*names) == [("sure", set(names))]


@pytest.mark.parametrize("names", rows(LIKELY), ids=lambda names: names[0])
def test_other_orders_and_suffixes_are_only_likely(names):
    assert proposals(*names) == [("likely", set(names))]


@pytest.mark.parametrize("names", rows(APART), ids=lambda names: names[0])
def test_other_sizes_versions_dates_and_variants_are_not_proposed(names):
    assert proposals(*names) == []


@pytest.mark.parametrize(
    ("bare", "one", "other"),
    [("Alder 7B", "google/alder-7b", "acme/alder-7b"), ("Alder 0513", "alder-2024-05-13", "alder-2025-05-13")],
)
def test_a_name_that_could_be_either_of_two_is_only_possible(bare, one, other):
    assert proposals(bare, one, other) == [("possible", {bare, one}), ("possible", {bare, other})]


def test_a_well_known_familys_bare_name_is_its_makers_and_not_a_copys():
    bare, made = "Llama 3 8B", "meta-llama/Meta-Llama-3-8B"
    assert proposals(bare, "unsloth/llama-3-8b", made, "NousResearch/Meta-Llama-3-8B") == [("sure", {bare, made})]


def test_metrics_that_differ_in_spelling_share_a_key():
    for names in rows("""
        Acc. | accuracy | ACC | Accuracy (%) | Accuracy ↑ | Acc %
        EM | Exact Match | exact_match
        F1 | F1 score | F-1 | f1_score
        Pass@1 | pass @ 1 | pass_at_1
        Top-1 Acc | top1 accuracy
        ROUGE-L | rougeL
        ppl | Perplexity ↓
    """):
        assert len(set(map(metric_key, names))) == 1, names


def test_other_metrics_share_no_key():
    names = all_of("""
        acc | acc_norm | acc_stderr | macro_avg/acc_char | macro_avg/acc | Top-1 Acc | Top-5 Acc | Acc* | pass@1
        pass@10 | pass^1 | Pass@1-COT | Score | Adjusted score | Win rate | LC win rate | Time (s) | Time (ms)
        Times | F1 | F0.5 | macro F1 | BLEU | BLEU-4 | BERTScore | BERT | exact_match,strict-match
        word_perplexity | ppl
    """)
    assert len(set(map(likely_metric_key, names))) == len(names)


def test_a_benchmark_is_not_its_subset_or_successor():
    names = all_of("""
        MMLU | mmlu_anatomy
        MMLU-Pro | MMLU-Redux | MMLU-redux-2.0 | MMMLU | m_mmlu | CMMLU | MMMU | MATH | MATH-500 | GPQA
        GPQA-Diamond | HumanEval | HumanEval+ | HumanEval-X | ARC | ARC-E | ARC-C | AIME | AIME24 | AIME25 | SQuAD
        SQuAD 1.1 | SQuAD 2.0 | SQuAD 11 | CNN/DailyMail | DailyMail | CIFAR-10 | CIFAR-100 | SWE-bench
        SWE Verified | VCR (QA-R) | VCR (Q-AR) | livebench/math
        HotpotQA | mteb/hotpotqa
    """)
    assert len(set(map(likely_dataset_key, names))) == len(names)
    assert sure_dataset_key("IF-Eval") == sure_dataset_key("google/IFEval")
    assert sure_dataset_key("ARC-C") != sure_dataset_key("arc_challenge")
    assert likely_dataset_key("hendrycksTest-anatomy") == likely_dataset_key("mmlu_anatomy")
    assert likely_dataset_key("ARC-C") == likely_dataset_key("arc_challenge")


def test_the_table_of_benchmarks_is_documented_and_has_no_name_twice():
    keys = [benchmark_key(name) for known in KNOWN_BENCHMARKS for name in (known.name, *known.other_names)]
    assert len(keys) == len(set(keys))
    documented = [
        line for line in (ROOT / "docs/known-benchmarks.md").read_text().splitlines() if line.startswith("| `")
    ]
    assert documented == [
        f"| `{known.name}` | {', '.join(f'`{name}`' for name in known.other_names)} | {known.direction} |"
        for known in KNOWN_BENCHMARKS
    ]
