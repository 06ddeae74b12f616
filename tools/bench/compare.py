"""Times ascsim and the scripts that it replaces on the same work, and prints the ratios as Markdown."""

import argparse
import json
import os
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import baselines
import torch

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/ascsim_bench"
Results = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    baseline: str
    script: Callable[[], baselines.Work] | None  # None compares with the memcpy.
    goals: tuple[float, float]  # With the checks off, and on.


ROWS = [
    Row(
        "dynamic_quant",
        "Dynamic quantisation, half [512, 32768]",
        "PyTorch",
        baselines.dynamic_quant,
        (0.55, 0.7),
    ),
    Row(
        "cast_half_int8",
        "Cast of 16M, half to int8",
        "PyTorch",
        baselines.cast_half_int8,
        (0.6, 0.75),
    ),
    Row("cast_float_half", "Cast of 16M, float to half", "memcpy", None, (1.8, 2.2)),
    Row(
        "cast_float_bfloat16",
        "Cast of 16M, float to bfloat16",
        "memcpy",
        None,
        (1.8, 2.2),
    ),
    Row("softmax", "Softmax, float [4096, 4096]", "NumPy", baselines.softmax, (0.8, 1.0)),
    Row(
        "upsample_linear",
        "Linear, float [8, 256, 2048] to 4096",
        "PyTorch",
        baselines.upsample_linear,
        (3.3, 3.8),
    ),
    Row(
        "resize_antialiased",
        "Antialiased, float [4, 3, 1080, 1920] to half size",
        "PyTorch",
        baselines.resize_antialiased,
        (2.4, 2.8),
    ),
    Row(
        "transposed_copy",
        "Transposed copy, half [4096, 4096]",
        "PyTorch",
        baselines.transposed_copy,
        (1.2, 2),
    ),
    Row(
        "matmul_half",
        "Matmul 2048³, half",
        "NumPy float32",
        baselines.matmul_half,
        (2.7, 2.9),
    ),
    Row(
        "matmul_int8",
        "Matmul 2048³, int8",
        "PyTorch",
        baselines.matmul_int8,
        (1.8, 2.0),
    ),
]

# Name, title, the unit with its size in seconds, and the goals.
SMALL_WORK = [
    ("add64", "Add of 64 floats", "ns", 1e-9, (40, 150)),
    ("get_value", "GetValue", "ns", 1e-9, (5, 25)),
    ("pointers_in_order", "A raw pointer into GM, in order", "ns", 1e-9, (25, 25)),
    ("pointers_in_ub", "A raw pointer into UB, in order", "ns", 1e-9, (25, 25)),
    ("pointers_shuffled", "A raw pointer into GM, shuffled", "ns", 1e-9, (25, 25)),
    ("pointers_with_gaps", "A raw pointer into GM, every second element", "ns", 1e-9, (25, 25)),
    ("pointers_by_columns", "A raw pointer into GM, down the columns of 16 MiB", "ns", 1e-9, (25, 25)),
    ("empty_launch", "Empty launch on 48 blocks", "ms", 1e-3, (1, 1)),
]


def simulate(name: str, simd: str = "") -> Results:
    """The counters of each variant, by such names as 'checks:1/cores:2'."""
    command = [str(PROGRAM), f"--benchmark_filter=^{name}/", "--benchmark_format=json"]
    environment = os.environ | ({"ASCSIM_SIMD": simd} if simd else {})
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout)
    return {run["name"].removeprefix(name + "/").split("/iterations")[0]: run for run in report["benchmarks"]}


def best_of(rounds: list[Results], variant: str, counter: str = "seconds") -> float:
    return min(results[variant][counter] for results in rounds)


def vector_targets() -> list[str]:
    """The one in use, and then the others that this processor can run."""
    command = [str(PROGRAM), "--benchmark_filter=^get_value/plain", "--benchmark_format=json"]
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


def print_row(row: Row, simd: str, count: int) -> None:
    script = row.script() if row.script else None
    rounds: list[Results] = []
    baselines_seconds: list[float] = []
    # The two sides take turns, so that a busy spell of a shared host does not fall on one alone.
    for _ in range(count):
        rounds.append(simulate(row.name, simd))
        if script and sum(baselines_seconds) < 5:
            baselines_seconds.append(best_seconds(script))
    off, on = (best_of(rounds, f"checks:{checks}/cores:1") for checks in (0, 1))
    memcpy = min(best_of(rounds, variant, "memcpy_seconds") for variant in rounds[0])
    baseline = min(baselines_seconds, default=memcpy)
    print_cells(
        row.title,
        f"{off * 1e3:.1f}",
        f"{row.baseline}, {baseline * 1e3:.1f}",
        against(off / baseline, row.goals[0]),
        against(on / baseline, row.goals[1]),
        f"{off / memcpy:.1f}",
        f"{on / best_of(rounds, 'checks:1/cores:2'):.2f}",
    )


def print_tables(pattern: re.Pattern[str], simd: str, count: int) -> None:
    print(f"\nOn {simd}. Goals are in brackets, and a miss is bold.")
    print_header(
        "Work",
        "Ours, ms",
        "Baseline, ms",
        "Ratio, checks off",
        "Ratio, checks on",
        "Times a memcpy",
        "Gain of 2 threads",
    )
    for row in ROWS:
        if pattern.search(row.name):
            print_row(row, simd, count)

    print_header("Work", "Checks off", "Checks on", "Plain loop")
    for name, title, unit, size, goals in SMALL_WORK:
        if pattern.search(name):
            rounds = [simulate(name, simd) for _ in range(count)]
            ours = (against(best_of(rounds, f"checks:{checks}") / size, goals[checks]) for checks in (0, 1))
            plain = f"{best_of(rounds, 'plain') / size:.2g}" if "plain" in rounds[0] else ""
            print_cells(f"{title}, {unit}", *ours, plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the rows whose name matches")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the best of this many rounds")
    parser.add_argument("--also", default="AVX2", help="a second vector target to report, if the processor has it")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    torch.set_num_threads(1)
    best, *others = vector_targets()
    for simd in [best, *(name for name in others if name.lower() == options.also.lower())]:
        print_tables(re.compile(options.pattern), simd, options.rounds)


if __name__ == "__main__":
    main()
