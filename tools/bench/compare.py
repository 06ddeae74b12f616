"""Times ascsim and the scripts that it replaces on the same work, and prints the ratios as Markdown."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import baselines
import torch

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/ascsim_bench"
Results = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Row:
    name: str  # Also that of its script in baselines.py. A row without one is compared with the memcpy.
    title: str
    baseline: str
    goal: float  # With the checks on.


ROWS = [
    Row("dynamic_quant", "Dynamic quantisation, half [512, 32768]", "PyTorch", 0.7),
    Row("cast_half_int8", "Cast of 16M, half to int8", "PyTorch", 0.4),
    Row("cast_float_half", "Cast of 16M, float to half", "memcpy", 2.2),
    Row("cast_float_bfloat16", "Cast of 16M, float to bfloat16", "memcpy", 2.2),
    Row("softmax", "Softmax, float [4096, 4096]", "NumPy", 0.8),
    Row("add_rms_norm", "Add and RMSNorm, bfloat16 [4096, 4096]", "PyTorch", 0.7),
    Row("upsample_linear", "Linear, float [8, 256, 2048] to 4096", "PyTorch", 1.3),
    Row("resize_antialiased", "Antialiased, float [4, 3, 1080, 1920] to half size", "PyTorch", 0.9),
    Row("transposed_copy", "Transposed copy, half [4096, 4096]", "PyTorch", 0.8),
    Row("matmul_half", "Matmul 2048³, half", "NumPy float32", 2.3),
    Row("matmul_int8", "Matmul 2048³, int8", "PyTorch", 1.3),
    Row("scaled_int8_product", "Hand-tiled int8 product 2048³, scaled to half", "PyTorch", 2),
    Row("attention", "Attention, half, 8 heads of 2048 x 128", "PyTorch float32", 3),
    Row("swiglu_e4m3", "SwiGLU in registers, bfloat16 [4096, 8192] to e4m3", "PyTorch", 1.5),
    Row("simt_gather", "SIMT gather of 4M floats", "PyTorch", 4),
]

# What holds each library of the scripts to one of our vector targets. They read it when they load.
LIMITS = {
    "AVX2": {
        "ATEN_CPU_CAPABILITY": "avx2",
        "ONEDNN_MAX_CPU_ISA": "AVX2",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2",
        "OPENBLAS_CORETYPE": "Haswell",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    }
}

# A prefix of benchmarks' names, their title, and the goal in ns with the checks on.
SMALL_WORK = [
    ("call_", "A vector call on one repeat", 60),
    ("scalar_", "A scalar access", 10),
    ("pointers_", "An access through a raw pointer", 25),
]


def simulate(prefix: str) -> Results:
    """The counters of each benchmark whose name starts so, by the rest of it, such as 'checks:1/cores:2'."""
    command = [str(PROGRAM), f"--benchmark_filter=^{prefix}", "--benchmark_format=json"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {run["name"].removeprefix(prefix).split("/iterations")[0]: run for run in report["benchmarks"]}


def best_of(rounds: list[Results], variant: str, counter: str = "seconds") -> float:
    return min(results[variant][counter] for results in rounds)


def vector_targets() -> list[str]:
    """The one in use, and then the others that this processor can run."""
    command = [str(PROGRAM), "--benchmark_filter=^empty_launch", "--benchmark_format=json"]
    context = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["context"]
    return [
        context["simd_target"],
        *(name for name in context["simd_targets"].split() if name != context["simd_target"]),
    ]


def best_seconds(work: baselines.Work) -> float:
    """Of up to eight calls. A slow script gets fewer."""
    times: list[float] = []
    while len(times) < 8 and sum(times) < 5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def against(value: float, goal: float) -> str:
    return f"{value:.3g} ({goal:g})" if value <= goal else f"**{value:.3g}** ({goal:g})"


def print_cells(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_cells(*cells)
    print("|---" * len(cells) + "|")


def print_row(row: Row, count: int) -> None:
    script = None if row.baseline == "memcpy" else getattr(baselines, row.name)()
    rounds: list[Results] = []
    baselines_seconds: list[float] = []
    # The two sides take turns, so that a busy spell of a shared host does not fall on one alone.
    for _ in range(count):
        rounds.append(simulate(row.name + "/"))
        if script and sum(baselines_seconds) < 5:
            baselines_seconds.append(best_seconds(script))
    off, on = (best_of(rounds, f"checks:{checks}/cores:1") for checks in (0, 1))
    memcpy = min(best_of(rounds, variant, "memcpy_seconds") for variant in rounds[0])
    baseline = min(baselines_seconds, default=memcpy)
    print_cells(
        row.title,
        f"{on * 1e3:.1f}",
        f"{row.baseline}, {baseline * 1e3:.1f}",
        against(on / baseline, row.goal),
        f"{off / baseline:.3g}",
        f"{on / memcpy:.1f}",
        f"{on / best_of(rounds, 'checks:1/cores:2'):.2f}",
    )


def print_small_work(prefix: str, title: str, goal: float, count: int) -> None:
    rounds = [simulate(prefix) for _ in range(count)]
    print_header(f"{title}, ns", "Checks on", "Checks off")
    for name in dict.fromkeys(variant.split("/")[0] for variant in rounds[0]):
        off, on = (best_of(rounds, f"{name}/checks:{checks}") * 1e9 for checks in (0, 1))
        print_cells(name.replace("_", " "), against(on, goal), f"{off:.3g}")


def print_tables(pattern: re.Pattern[str], simd: str, count: int) -> None:
    print(f"\nOn {simd}. Goals are in brackets, and a miss is bold.")
    print_header(
        "Work", "Ours, ms", "Baseline, ms", "Ratio", "With the checks off", "Times a memcpy", "Gain of 2 threads"
    )
    for row in ROWS:
        if pattern.search(row.name):
            print_row(row, count)
    for prefix, title, goal in SMALL_WORK:
        if pattern.search(prefix):
            print_small_work(prefix, title, goal, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the rows whose name matches")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the best of this many rounds")
    parser.add_argument(
        "--also", default="AVX2", choices=[*LIMITS, "none"], help="a second vector target, to which both sides are held"
    )
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    torch.set_num_threads(1)
    best, *others = vector_targets()
    print_tables(re.compile(options.pattern), best, options.rounds)
    if options.also in others:
        held = os.environ | LIMITS[options.also] | {"ASCSIM_SIMD": options.also}
        subprocess.run([sys.executable, *sys.argv, "--also", "none"], check=True, env=held)


if __name__ == "__main__":
    main()
