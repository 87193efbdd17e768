"""Well-known benchmarks, with their other names and which way is better. docs/known-benchmarks.md lists this table."""

from typing import NamedTuple

from app.domain.identity.publishers import split_dataset_publisher
from app.domain.identity.spellings import benchmark_key
from app.domain.terms import Direction


class KnownBenchmark(NamedTuple):
    name: str
    # Other spacings and cases need no entry. A subset, a split or a successor is another benchmark.
    other_names: tuple[str, ...] = ()
    # Of the figure that is usually reported.
    direction: Direction = Direction.HIGHER


KNOWN_BENCHMARKS = (
    # Knowledge and reasoning
    KnownBenchmark("MMLU", ("Massive Multitask Language Understanding", "hendrycksTest")),
    KnownBenchmark("MMLU-Pro"),
    KnownBenchmark("MMLU-Redux"),
    KnownBenchmark("MMMLU"),
    KnownBenchmark("CMMLU"),
    KnownBenchmark("C-Eval"),
    KnownBenchmark("AGIEval"),
    KnownBenchmark("GPQA"),
    KnownBenchmark("GPQA Diamond", ("GPQA-D",)),
    KnownBenchmark("SuperGPQA"),
    KnownBenchmark("Humanity's Last Exam", ("HLE", "Humanitys Last Exam")),
    KnownBenchmark("BIG-Bench Hard", ("BBH",)),
    KnownBenchmark("ARC-Challenge", ("ARC-C", "AI2 ARC Challenge")),
    KnownBenchmark("ARC-Easy", ("ARC-E", "AI2 ARC Easy")),
    KnownBenchmark("HellaSwag", ("HSwag",)),
    KnownBenchmark("WinoGrande", ("WinoG",)),
    KnownBenchmark("WSC"),
    KnownBenchmark("PIQA", ("Physical IQa", "Physical Interaction QA")),
    KnownBenchmark("Social IQa", ("SIQA",)),
    KnownBenchmark("OpenBookQA", ("OBQA",)),
    KnownBenchmark("CommonsenseQA", ("CSQA",)),
    KnownBenchmark("BoolQ", ("Boolean Questions",)),
    KnownBenchmark("COPA", ("Choice of Plausible Alternatives",)),
    KnownBenchmark("SciQ"),
    KnownBenchmark("LogiQA"),
    KnownBenchmark("MuSR"),
    KnownBenchmark("TruthfulQA"),
    KnownBenchmark("SimpleQA"),
    KnownBenchmark("Chinese SimpleQA", ("C-SimpleQA",)),
    # Reading and question answering
    KnownBenchmark("TriviaQA"),
    KnownBenchmark("Natural Questions", ("NQ",)),
    KnownBenchmark("WebQuestions", ("WebQs", "WebQ")),
    KnownBenchmark("SQuAD 1.1", ("SQuAD v1.1", "SQuAD v1")),
    KnownBenchmark("SQuAD 2.0", ("SQuAD v2", "SQuAD v2.0", "SQuAD 2")),
    KnownBenchmark("DROP"),
    KnownBenchmark("RACE-High", ("RACE-H",)),
    KnownBenchmark("RACE-Middle", ("RACE-M",)),
    KnownBenchmark("PubMedQA"),
    KnownBenchmark("MedQA"),
    KnownBenchmark("HealthBench"),
    # Mathematics
    KnownBenchmark("GSM8K", ("Grade School Math 8K",)),
    KnownBenchmark("MGSM", ("Multilingual Grade School Math",)),
    KnownBenchmark("MATH", ("Hendrycks MATH", "competition_math")),
    KnownBenchmark("MATH-500"),
    KnownBenchmark("AIME 2024", ("AIME 24", "AIME'24")),
    KnownBenchmark("AIME 2025", ("AIME 25", "AIME'25")),
    # Code
    KnownBenchmark("HumanEval", ("openai_humaneval",)),
    KnownBenchmark("HumanEval+", ("HumanEval Plus",)),
    KnownBenchmark("MBPP", ("Mostly Basic Python Problems", "Mostly Basic Programming Problems")),
    KnownBenchmark("MBPP+", ("MBPP Plus",)),
    KnownBenchmark("LiveCodeBench", ("LCB",)),
    KnownBenchmark("SWE-bench"),
    KnownBenchmark("SWE-bench Verified", ("SWE Verified",)),
    KnownBenchmark("SWE-bench Lite", ("SWE Lite",)),
    KnownBenchmark("Aider Polyglot"),
    KnownBenchmark("Codeforces"),
    KnownBenchmark("Terminal-Bench"),
    # Instructions, chat and tools
    KnownBenchmark("IFEval", ("Instruction-Following Eval",)),
    KnownBenchmark("MT-Bench"),
    KnownBenchmark("AlpacaEval 2.0", ("AlpacaEval 2", "AlpacaEval v2")),
    KnownBenchmark("Arena-Hard", ("Arena-Hard-Auto",)),
    KnownBenchmark("LiveBench"),
    KnownBenchmark("BFCL", ("Berkeley Function Calling Leaderboard",)),
    # Vision
    KnownBenchmark("ImageNet", ("ImageNet-1k", "ILSVRC 2012", "IN-1k")),
    KnownBenchmark("MMMU"),
    # Perplexity, bits per byte or character, and word error rate
    KnownBenchmark("WikiText-2", ("WT2",), Direction.LOWER),
    KnownBenchmark("WikiText-103", ("WT103",), Direction.LOWER),
    KnownBenchmark("The Pile", ("Pile",), Direction.LOWER),
    KnownBenchmark("enwik8", ("enwiki8",), Direction.LOWER),
    KnownBenchmark("LibriSpeech test-clean", (), Direction.LOWER),
    KnownBenchmark("LibriSpeech test-other", (), Direction.LOWER),
)
_BY_KEY = {benchmark_key(name): known for known in KNOWN_BENCHMARKS for name in (known.name, *known.other_names)}


def known_benchmark(dataset: str) -> KnownBenchmark | None:
    """The well-known benchmark that has this name, with or without a publisher in front."""
    return _BY_KEY.get(sure_dataset_key(dataset))


def sure_dataset_key(dataset: str) -> str:
    return benchmark_key(split_dataset_publisher(dataset).name)


def likely_dataset_key(dataset: str) -> str:
    """One key for all the names of a well-known benchmark, and otherwise the sure key."""
    known = known_benchmark(dataset)
    # Before version 0.4, lm-eval called MMLU's subjects `hendrycksTest-anatomy` and so on.
    return benchmark_key(known.name) if known else sure_dataset_key(dataset).replace("hendryckstest", "mmlu", 1)
