"""Times ascsim and the scripts that it replaces on the same work, and prints the ratios as Markdown."""

import argparse
import json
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
    ("empty_launch", "Empty launch on 48 blocks", "ms", 1e-3, (1, 1)),
]


def simulate(name: str) -> Results:
    """The counters of each variant, by such names as 'checks:1/cores:2'."""
    command = [str(PROGRAM), f"--benchmark_filter=^{name}/", "--benchmark_format=json"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {run["name"].removeprefix(name + "/").split("/iterations")[0]: run for run in report["benchmarks"]}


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


def print_row(row: Row) -> None:
    runs = simulate(row.name)
    off, on = (runs[f"checks:{checks}/cores:1"]["seconds"] for checks in (0, 1))
    memcpy = min(run["memcpy_seconds"] for run in runs.values())
    baseline = best_seconds(row.script()) if row.script else memcpy
    print_cells(
        row.title,
        f"{off * 1e3:.1f}",
        f"{row.baseline}, {baseline * 1e3:.1f}",
        against(off / baseline, row.goals[0]),
        against(on / baseline, row.goals[1]),
        f"{off / memcpy:.1f}",
        f"{on / runs['checks:1/cores:2']['seconds']:.2f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the rows whose name matches")
    pattern = re.compile(parser.parse_args().pattern)
    torch.set_num_threads(1)

    print("Goals are in brackets, and a miss is bold.")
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
            print_row(row)

    print_header("Work", "Checks off", "Checks on", "Plain loop")
    for name, title, unit, size, goals in SMALL_WORK:
        if pattern.search(name):
            times = {variant: run["seconds"] / size for variant, run in simulate(name).items()}
            ours = (against(times[f"checks:{checks}"], goals[checks]) for checks in (0, 1))
            print_cells(
                f"{title}, {unit}",
                *ours,
                f"{times['plain']:.2g}" if "plain" in times else "",
            )


if __name__ == "__main__":
    main()
