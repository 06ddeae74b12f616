#!/usr/bin/env python3
"""Shows how time and peak memory grow with ten times the rows, for each way to give the inputs.

It needs the build, and for arrays a Python that can import the package in build/python. A call with arrays
works out no ranges; ASCSIM_RANGES=off makes the other runs do the same.
"""

import argparse
import json
import os
import pickle
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MIB = 1 << 20
SOURCES = ("generated", "npy", "raw", "stored", "arrays")


class Spec(NamedTuple):
    dtype: str
    shape: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.dtype}:{'x'.join(map(str, self.shape))}" if self.shape else self.dtype


class Work(NamedTuple):
    """A built-in operator, or a file of kernels/ whose parameters are the inputs, the outputs and `others`."""

    code: str
    inputs: Mapping[str, Spec]
    outputs: Mapping[str, Spec] = {}
    attributes: Mapping[str, str] = {}
    others: tuple[Any, ...] = ()
    blocks: int = 48
    defines: tuple[str, ...] = ()

    @property
    def kernel(self) -> Path | None:
        return ROOT / "tools/bench/kernels" / self.code if self.code.endswith(".cpp") else None


def softmax(scale: int) -> Work:
    rows = Spec("float32", (4096 * scale, 4096))
    return Work("softmax.cpp", {"x": rows}, {"y": rows}, others=rows.shape)


def add_rms_norm(scale: int) -> Work:
    rows = Spec("bfloat16", (4096 * scale, 4096))
    inputs = {"x": rows, "residual": rows, "gamma": Spec("bfloat16", (4096,))}
    outputs = {"y": rows, "rstd": Spec("float32", rows.shape[:1]), "total": rows}
    return Work("add_rms_norm.cpp", inputs, outputs, others=rows.shape)


def matmul(scale: int) -> Work:
    m, n, k, band = 8192 * scale, 512, 1024, 256
    tiling = {"M": m, "N": n, "Ka": k, "Kb": k, "singleCoreM": band, "singleCoreN": n, "singleCoreK": k}
    tiling |= {"baseM": 128, "baseN": 256, "baseK": 64}
    tiling |= dict.fromkeys(["usedCoreNum", "depthA1", "depthB1", "stepM", "stepN", "stepKa", "stepKb"], 1)
    inputs = {"a": Spec("float16", (m, k)), "b": Spec("float16", (k, n))}
    outputs = {"c": Spec("float16", (m, n))}
    return Work("matmul.cpp", inputs, outputs, {}, (tiling,), m // band, ("FACTOR=half", "RESULT=half"))


WORKS: dict[str, Callable[[int], Work]] = {
    "dynamic_quant": lambda scale: Work("dynamic_quant", {"x": Spec("float16", (512 * scale, 32768))}),
    "cast": lambda scale: Work("cast", {"x": Spec("float32", (512 * scale, 32768))}, {"y": Spec("float16")}),
    "upsample_linear1d": lambda scale: Work(
        "upsample_linear1d", {"x": Spec("float32", (8 * scale, 256, 2048))}, attributes={"output_size": "4096"}
    ),
    "upsample_bilinear2d_aa": lambda scale: Work(
        "upsample_bilinear2d_aa", {"x": Spec("float32", (4 * scale, 3, 1080, 1920))}, {}, {"output_size": "540,960"}
    ),
    "softmax": softmax,
    "add_rms_norm": add_rms_norm,
    "matmul": matmul,
}


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    user_seconds: float  # Without the host's kernel, which clears fresh pages and writes the files.


def cost_of(command: list[str], given: bytes = b"") -> tuple[Cost, bytes]:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin is not None and process.stdout is not None
    with process.stdin:
        process.stdin.write(given)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024, usage.ru_utime), printed


def call_with_arrays(work: Work, files: Mapping[str, Path]) -> None:
    """Prints the times of the call alone. It runs in a process of its own."""
    import numpy as np

    import ascsim

    arrays: list[Any] = [np.load(files[name]).view(spec.dtype) for name, spec in work.inputs.items()]
    call: Callable[..., Any]
    if work.kernel:
        call = ascsim.Kernel(work.kernel, defines=work.defines)
        arrays += [*(ascsim.Output(*spec) for spec in work.outputs.values()), *work.others]
        named: dict[str, Any] = {"blocks": work.blocks}
    else:
        call = ascsim.Operator(work.code)
        named = {name: str(spec) for name, spec in work.outputs.items()} | dict(work.attributes)
    start, user_start = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF).ru_utime
    call(*arrays, **named)
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_utime - user_start)


class Trial:
    """One size of one work. Its first case gives the files for the other sources."""

    def __init__(self, work: Work, folder: Path, ascsim: Path) -> None:
        self.work, self.folder, self.ascsim = work, folder, str(ascsim)
        self.first = folder / "first"
        cost_of([*self.command("generated"), "-o", str(self.first)])
        self.tensor_bytes = sum(file.stat().st_size for file in self.first.rglob("*.npy"))
        self.input_bytes = sum(self.file(name, "npy").stat().st_size for name in work.inputs)

    def file(self, name: str, source: str) -> Path:
        npy = self.first / "inputs" / f"{name}.npy"
        raw = self.folder / f"{name}.bin"
        if source == "raw" and not raw.exists():
            with npy.open("rb") as elements, raw.open("wb") as out:
                elements.readline()  # The header ends with the first line end.
                shutil.copyfileobj(elements, out)
        return raw if source == "raw" else npy

    def command(self, source: str) -> list[str]:
        work = self.work
        if source == "stored":
            return [self.ascsim, "run", str(self.first)]
        files = {} if source == "generated" else {name: self.file(name, source) for name in work.inputs}
        if not work.kernel:
            texts = {name: f"{spec}@{files[name]}" if files else spec for name, spec in work.inputs.items()}
            flags = {"input": texts, "output": work.outputs, "attr": work.attributes}
            words = (f"--{flag}={name}={value}" for flag, values in flags.items() for name, value in values.items())
            return [self.ascsim, "golden", work.code, *words, "--no-reference"]
        arguments = [
            {kind: name, **spec._asdict(), **({"file": str(files[name])} if name in files else {})}
            for kind, specs in (("input", work.inputs), ("output", work.outputs))
            for name, spec in specs.items()
        ]
        arguments += [{"tiling": other} if isinstance(other, dict) else other for other in work.others]
        kernel = {"source": str(work.kernel), "defines": work.defines}
        case = self.folder / "case.json"
        case.write_text(json.dumps({"kernel": kernel, "blocks": work.blocks, "arguments": arguments}))
        return [self.ascsim, "run", str(case)]

    def cost(self, source: str) -> Cost:
        if source == "arrays":
            files = {name: self.file(name, "npy") for name in self.work.inputs}
            cost, printed = cost_of([sys.executable, __file__, "--call"], pickle.dumps((self.work, files)))
            seconds, user_seconds = map(float, printed.split())
            return Cost(seconds, cost.peak_bytes, user_seconds)
        cost, _ = cost_of([*self.command(source), "-o", str(self.folder / "again")])
        shutil.rmtree(self.folder / "again")
        return cost

    def peak_text(self, cost: Cost, source: str) -> str:
        beyond = f", {(cost.peak_bytes - self.input_bytes) / MIB:.0f} without the arrays" if source == "arrays" else ""
        return f"{cost.peak_bytes / MIB:.0f}{beyond} ({1.5 * self.tensor_bytes / MIB + 100:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="picks the works whose names match")
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of this many runs")
    parser.add_argument("--call", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.call:
        return call_with_arrays(*pickle.load(sys.stdin.buffer))
    os.environ["PYTHONPATH"] = str(options.build / "python")
    times = "Seconds | At 10 times | Growth | Of user time"
    print(f"| Case | Inputs | {times} | Peak, MiB (limit) | At 10 times (limit) | Growth |")
    print("|---" * 9 + "|")
    for name, work_at in WORKS.items():
        if not re.search(options.pattern, name):
            continue
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
            trials = [Trial(work_at(n), Path(at), options.build / "bin/ascsim") for n, at in ((1, one), (10, ten))]
            for source in options.sources:
                small, large = (min(trial.cost(source) for _ in range(options.repeats)) for trial in trials)
                cells = [
                    f"`{name}`, {next(iter(trials[0].work.inputs.values()))}",
                    source,
                    f"{small.seconds:.2f}",
                    f"{large.seconds:.2f}",
                    f"{large.seconds / small.seconds:.1f}",
                    f"{large.user_seconds / small.user_seconds:.1f}",
                    trials[0].peak_text(small, source),
                    trials[1].peak_text(large, source),
                    f"{large.peak_bytes / small.peak_bytes:.1f}",
                ]
                print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
