"""Real files, and the values that they are known to hold."""

import pytest

from app.domain.errors import Invalid
from tests.client import ok
from tests.importers.reading import groups_of, read
from tests.importers.tools.files import zipped
from tests.samples import SAMPLES, needs_samples

pytestmark = needs_samples

# For each file: how many of its rows have a name and a number, and one of its figures as the file has it.
# Names are given by their ends.
KNOWN = {
    "pwc/chexpert.json": (175, "Hierarchical-Learning-V1 (ensemble)", "-on-chexpert", "AVERAGE AUC ON 14 LABEL", 0.93),
    "pwc/coqa.json": (43, "TR-MT (ensemble)", "answering-challenge", "OUT-OF-DOMAIN", 88.8),
    "pwc/eff.json": (1714, "VQMM", "et-al-2017", "Percentage correct", 29.8),
    "pwc/nlpprogress.json": (401, "vTE", "semeval-2018-general", "MRR", 23.83),
    "pwc/ogb.json": (244, "MLP + C&S", "ogbn-products", "Validation Accuracy", 0.9147),
    "pwc/record.json": (12, "XLNet + MTL + Verifier (ensemble)", "-on-record", "F1", 83.737),
    "pwc/redditsota.json": (28, "", "-on-ptb", "Perplexity", 47.69),
    "pwc/squad.json": (386, "IE-Net (ensemble)", "squad2-0", "EM", 90.758),
    "eee/head_community_evals_fixture.json": (15, "yi-1.5-34b-chat", "mmlu-pro-other", "accuracy", 0.5162),
    "eee/v0.0.1_helm_capabilities.json": (6, "olmo-2-0325-32b-instruct", "omni-math", "# output tokens", 573.483),
    "eee/v0.0.1_hfopenllm.json": (6, "Matter-0.2-7B-DPO", "mmlu-pro", "Accuracy", 0.1164),
    "eee/v0.1.0_global_mmlu_lite.json": (19, "qwen-3-235b-a22b-instruct", "lite-burmese", "Accuracy", 0.88),
    "eee/v0.2.0_global_mmlu_lite.json": (19, "qwen3-235b-a22b-instruct-2507", "lite-burmese", "Score", 0.88),
    "eee/v0.2.0_hfopenllm.json": (6, "LLaMA-Pro-8B-Instruct", "mmlu-pro", "Accuracy", 0.1946),
    "eee/v0.2.0_pubmedqa.json": (1, "gpt-4o-mini-2024-07-18", "pubmed-qa", "accuracy", 1),
    "eee/v0.2.0_simpleqa_llm_judge.json": (1, "claude-opus-4-6", "simpleqa-verified", "accuracy", 0.431),
    "eee/v0.2.2_hal_gaia.json": (4, "claude-3-7-sonnet-20250219", "gaia-level-3", "Accuracy", 0.5769),
    "eee/v0.3.0_demo_SYNTHETIC.json": (1, "demo-org/demo-model", "demo-bench", "accuracy", 0.75),
    "lighteval/docs-example-2024.json": (1, "gpt2", "gsm8k", "qem", 0),
    "lighteval/docs-example-current.json": (1, "gpt2", "gsm8k", "em", 0),
    "lm-eval/v03_llama-7B_gsm8k_8shot.json": (1, "huggingface/7B", "gsm8k", "acc", 0.0804),
    "lm-eval/v03_pythia-160m_0shot.json": (87, "pythia-v1.1-160m", "crows-pairs-english", "pct_stereotype", 0.5617),
    "lm-eval/v03_pythia-160m_5shot.json": (65, "pythia-v1.1-160m", "high-school-geography", "acc_norm", 0.2727),
    "lm-eval/v0492_math_perturbed.json": (2, "epch_1_ot_1", "math-perturbed-full", "exact_match", 0),
    "lm-eval/v04_gemma-2-9b_mmlu_0shot.json": (62, "google/gemma-2-9b", "mmlu", "acc", 0.6858),
    "lm-eval/v04_gemma-2-9b_mmlu_5shot.json": (62, "google/gemma-2-9b", "mmlu", "acc", 0.2616),
    "lm-eval/v04_llama3-8b-instruct_asdiv_chat_b.json": (1, "Instruct", "llama", "exact_match (strict-match)", 0.8848),
    "lm-eval/v04_llama3-8b-instruct_asdiv_chat_limit50.json": (1, "8B-Instruct", "asdiv", "acc", 0.92),
    "lm-eval/v04_llama3-8b-instruct_gsm8k_cot_multiturn.json": (
        1, "8B-Instruct", "gsm8k-cot-llama", "exact_match (flexible-extract)", 0.7779,
    ),
    "lm-eval/v04_rwkv7_lambada.json": (1, "fla-hub/rwkv7-1.5B-world", "lambada-openai", "perplexity", 4.137),
    "inspect/arc_qwen.json": (1, "ollama/qwen2.5:0.5b", "arc-easy", "accuracy", 0.3333),
    "inspect/ifeval_qwen.json": (1, "Qwen2.5-7B-Instruct", "ifeval", "prompt_loose_acc", 0.7486),
    "inspect/log_formats_2024.eval": (1, "ollama/llama3.1", "popularity", "accuracy", 0),
    "inspect/math_qwen.json": (3, "Qwen2.5-7B-Instruct", "math", "accuracy", 0.2),
    "inspect/mbpp_qwen.json": (4, "Qwen2.5-7B-Instruct", "mbpp", "accuracy", 1),
    "inspect/mmlu_gpt5_mini.eval": (1, "openai/gpt-5-mini", "mmlu", "accuracy", 0),
    "inspect/pubmedqa_gpt4o_mini.json": (1, "openai/azure/gpt-4o-mini", "pubmedqa", "accuracy", 1),
    "inspect/simpleqa_llm_judge.json": (1, "anthropic/claude-opus-4-6", "simpleqa-verified", "accuracy", 0.431),
    "hf/cards/DeBERTa-decimal-comma.README.md": (7, "nli-2mil7", "multinli-matched", "accuracy", 0.857),
    "hf/cards/albert-cola-legacy-model_index.README.md": (1, "cola", "glue-cola", "Matthews Correlation", 0.5495),
    "hf/cards/dict-value.README.md": (1, "finetuned-emotion", "turkish-multiclass-dataset", "F1", 0.8277),
    "hf/cards/spacy-en_core_web_sm.README.md": (5, "en_core_web_sm", "b", "NER Recall", 0.8457),
    "hf/cards/trainer-conll2003.README.md": (1, "this_is_my_model", "conll2003", "Precision", 0.8674),
    "hf/cards/whisper-is-percent.README.md": (2, "Whisper medium is", "-on-samromur", "WER", 10.08),
    "hf/eval_results/gemma_aime_2026.yaml": (1, "m", "aime-2026", "value", 77.5),
    "hf/eval_results/gemma_gpqa.yaml": (1, "m", "gpqa-diamond", "value", 78.8),
    "hf/eval_results/gemma_hle.yaml": (1, "m", "hle", "value", 5.2),
    "mteb/old/Assin2STS.json": (1, "m", "assin2sts", "cosine_spearman", 0.7427),
    "mteb/old/Banking77Classification.json": (1, "m", "banking77classification", "f1", 0.6981),
}  # fmt: skip
FORMATS = {"hf/cards": "hf-card", "hf/eval_results": "hf-eval-results", "mteb/old": "mteb"}


@pytest.mark.parametrize("file", KNOWN)
def test_each_file_gives_its_results_and_their_values(file):
    count, method, benchmark, metric, value = KNOWN[file]
    found = read(SAMPLES / file, method="m" if method == "m" else None, benchmark="b" if "spacy" in file else None)
    folder = file.rpartition("/")[0]
    assert (found.format, len(found.results)) == (FORMATS.get(folder, folder), count)
    results = [one for one in found.results if one.method.endswith(method) and one.benchmark.endswith(benchmark)]
    assert value in [round(result.values[metric], 4) for result in results if metric in result.values]


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        ("inspect/popularity_cancelled.json", "cancelled"),
        ("inspect/zstd_retry.eval", "no scores"),
        ("hf/cards/empty-results.README.md", "no results"),
        ("helm/mmlu/stats.json", "Import the folder"),
        ("per-example/lm-eval/samples_gsm8k_2025-09-09T13-31-53.431753.jsonl", "results_2025-09-09T13-31-53.431753"),
    ],
)
def test_a_file_without_results_is_refused_with_the_reason(file, reason):
    with pytest.raises(Invalid, match=reason):
        read(SAMPLES / file)


@pytest.mark.parametrize(
    ("folder", "method", "settings", "metric", "value"),
    [
        ("helm/mmlu", "openai/gpt2", {"subject": "philosophy", "split": "test", "subset": 9}, "exact_match", 0.111111),
        ("helm/narrative_qa", "openai/gpt2", {"split": "test", "subset": 4}, "f1_score", 0.174242),
        ("mteb/minilm-v2", "sentence-transformers/all-MiniLM-L6-v2", {"split": "test"}, "accuracy", 0.800422),
        ("mteb/all-MiniLM-L6-v2", "all-MiniLM-L6-v2", {"hf_subset": "de"}, "cosine_spearman", 0.310444),
    ],
)
def test_a_zip_of_a_run_leads_with_its_main_score(api, folder, method, settings, metric, value):
    files = {path.name: path.read_bytes() for path in (SAMPLES / folder).iterdir()}
    [slug] = ok(api.upload(zipped(files), "run.zip"))["benchmarks"]
    board = api.board(slug)
    [[row]] = [group["results"] for group in board["groups"] if settings.items() <= group["conditions"].items()]
    assert (board["metric"]["name"], row["method"], round(row["value"], 6)) == (metric, method, value)


def test_real_samples_are_kept_only_where_they_are_whole():
    [record] = read(SAMPLES / "per-example/inspect/popularity.eval").records
    assert sorted(record.example_scores["accuracy"].scores) == [0] * 2 + [1] * 8
    cut = read(zipped({path.name: path.read_bytes() for path in (SAMPLES / "per-example/lm-eval").iterdir()}))
    assert [record.example_scores for record in cut.records] == [{}, {}]
    assert ["hold 3 documents, and the figure is over 100" in skipped.reason for skipped in cut.skipped] == [True] * 4


@pytest.mark.parametrize(
    ("file", "benchmark", "metric", "value", "spread"),
    [
        ("pwc/ogb.json", "node-property-prediction-on-ogbn-products", "Test Accuracy", 0.8428, {"plus_minus": 0.0014}),
        ("eee/v0.2.0_hfopenllm.json", "ifeval", "Accuracy", 0.4486, {}),
        ("eee/v0.2.0_global_mmlu_lite.json", "global-mmlu-lite-arabic", "Score", 0.88, {"low": 0.8482, "high": 0.9118}),
        ("eee/v0.0.1_helm_capabilities.json", "gpqa", "COT correct", 0.287, {}),
        ("inspect/simpleqa_llm_judge.json", "simpleqa-verified", "accuracy", 0.431, {"stderr": 0.01567}),
        ("hf/cards/trainer-conll2003.README.md", "token-classification-on-conll2003", "F1", 0.8844, {}),
    ],
)
def test_known_values(file, benchmark, metric, value, spread):
    result = next(result for result in read(SAMPLES / file).results if result.benchmark == benchmark)
    assert round(result.values[metric], 4) == value
    assert {kind: round(getattr(result.uncertainty[metric], kind), 5) for kind in spread} == spread


def test_mmlu_at_no_shots_and_at_five_is_never_one_group():
    groups = groups_of(*(read(SAMPLES / f"lm-eval/v04_gemma-2-9b_mmlu_{shots}shot.json") for shots in (0, 5)))
    mmlu = [[(r.config["shots"], round(r.values["acc"], 3)) for r in g] for g in groups if g[0].benchmark == "mmlu"]
    assert sorted(mmlu) == [[(0, 0.686)], [(5, 0.262)]]


def test_one_leaderboard_is_one_group_across_versions_of_the_schema():
    groups = groups_of(*(read(SAMPLES / f"eee/v{version}_hfopenllm.json") for version in ("0.0.1", "0.2.0")))
    assert [len(group) for group in groups] == [2] * 6
