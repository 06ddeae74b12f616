#!/usr/bin/env python3
"""Shows how the time and the peak memory of `ascsim golden` grow with ten times the rows. It needs only the build."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MIB = 1 << 20

# An operator, its input with {} for the rows, the rows, and its other arguments.
CALLS = [
    ("dynamic_quant", "float16:{}x32768", 512, []),
    ("cast", "float32:{}x32768", 512, ["--output", "y=float16"]),
    ("upsample_linear1d", "float32:{}x256x2048", 8, ["--attr", "output_size=4096"]),
    ("upsample_bilinear2d_aa", "float32:{}x3x1080x1920", 4, ["--attr", "output_size=540,960"]),
]


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    tensor_bytes: int


def cost_of(command: list[str], case: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([*command, "--no-reference", "-o", str(case)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    tensor_bytes = sum(file.stat().st_size for file in case.rglob("*.npy"))
    shutil.rmtree(case)
    return Cost(seconds, usage.ru_maxrss * 1024, tensor_bytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ascsim", type=Path, default=ROOT / "build/bin/ascsim")
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of this many runs")
    options = parser.parse_args()
    print("| Case | Seconds | At 10 times | Growth | Peak, MiB (limit) | At 10 times (limit) | Growth |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for operator, tensor, rows, arguments in CALLS:
            command = [str(options.ascsim), "golden", operator, *arguments, "--input"]
            small, large = (
                min(
                    cost_of([*command, "x=" + tensor.format(size)], Path(scratch, "case"))
                    for _ in range(options.repeats)
                )
                for size in (rows, 10 * rows)
            )
            peaks = (f"{x.peak_bytes / MIB:.0f} ({1.5 * x.tensor_bytes / MIB + 100:.0f})" for x in (small, large))
            cells = [
                f"`{operator}`, {tensor.format(rows)}",
                f"{small.seconds:.2f}",
                f"{large.seconds:.2f}",
                f"{large.seconds / small.seconds:.1f}",
                *peaks,
                f"{large.peak_bytes / small.peak_bytes:.1f}",
            ]
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
