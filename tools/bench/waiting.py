#!/usr/bin/env python3
"""Times what a user waits for before any kernel runs: compiling, and starting a process. It needs only the build."""

import argparse
import itertools
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = "#include <functional>\n#include <iostream>\n#include <vector>\nint main() {}\n"
KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void store(__gm__ int* y) {
  TPipe pipe;
  TQue<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 256);
  LocalTensor<int> row = queue.AllocTensor<int>();
  Duplicate(row, 1, 64);
  Add(row, row, row, 64);
  queue.EnQue(row);
  row = queue.DeQue<int>();
  GlobalTensor<int> out;
  out.SetGlobalBuffer(y);
  DataCopy(out, row, 64);
  queue.FreeTensor(row);
}
"""
CASE = {"kernel": "store.cpp", "arguments": [{"output": "y", "dtype": "int32", "shape": 64}]}


class Cost(NamedTuple):
    wall: float
    cpu: float


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(*command: str | Path) -> Cost:
    wall, cpu = time.perf_counter(), cpu_of_children()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return Cost(time.perf_counter() - wall, cpu_of_children() - cpu)


def median(repeats: int, measure: Callable[[], Cost]) -> Cost:
    costs = [measure() for _ in range(repeats)]
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def show(work: str, cost: Cost, goal: str = "", unit: str = "s") -> None:
    print(f"| {work} | {cost.wall:.3f} {unit} | {cost.cpu:.3f} {unit} | {goal} |", flush=True)


def measure_all(ascsim: Path, operator: Path, repeats: int) -> None:
    Path("reference.cpp").write_text(REFERENCE)
    Path("store.cpp").write_text(KERNEL)
    Path("store.json").write_text(json.dumps(CASE))
    caches = (f"cache{number}" for number in itertools.count())

    def cast(which: str | Path, source: str, target: str, cache: str) -> Cost:
        call = ["--input", f"x={source}:8x2048", "--output", f"y={target}"]
        return cost_of(ascsim, "golden", which, *call, "-o", "cast", "--cache-dir", cache)

    def run(cache: str) -> Cost:
        return cost_of(ascsim, "run", "store.json", "-o", "store", "--cache-dir", cache)

    print("| Work | Elapsed | CPU | Goal |\n|---|---|---|---|")
    compiler = os.environ.get("ASCSIM_CXX", "g++")
    reference = median(repeats, lambda: cost_of(compiler, "-std=gnu++17", "-O1", "reference.cpp", "-o", "reference"))
    show("Building an empty program with `<iostream>`, `<vector>` and `<functional>`", reference)
    cold = median(repeats, lambda: run(next(caches)))
    show("`run` of a small vector kernel, from cold", cold)
    show("Their ratio", Cost(cold.wall / reference.wall, cold.cpu / reference.cpu), "3 times", "times")
    run("warm")
    show("`run` of that kernel, cached", median(5 * repeats, lambda: run("warm")), "0.1 s")
    show(
        "`golden` of a small built-in case",
        median(5 * repeats, lambda: cast("cast", "float16", "int8", "warm")),
        "0.05 s",
    )

    firsts, others = [], []
    for cache in itertools.islice(caches, repeats):
        firsts.append(cast(operator, "float16", "int8", cache))
        others.append(cast(operator, "float32", "bfloat16", cache))
    show("`golden` of a cast operator's folder, kernel and tiling, from cold", median(repeats, firsts.pop), "5 s")
    show("A further type pair", median(repeats, others.pop), "2 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ascsim", type=Path, default=ROOT / "build/bin/ascsim")
    parser.add_argument("--operator", type=Path, default=ROOT / "src/builtins/cast", help="a cast operator's folder")
    parser.add_argument("--repeats", type=int, default=3, help="each figure is a median of at least this many runs")
    options = parser.parse_args()
    ascsim, operator = options.ascsim.resolve(), options.operator.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measure_all(ascsim, operator, options.repeats)


if __name__ == "__main__":
    main()
