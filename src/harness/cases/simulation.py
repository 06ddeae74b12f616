"""Running one call with ascsim, and comparing its outputs."""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from case_model import Call, Job, NotPassed, Output, converted, device_bytes, members

# By a part of the message with which `ascsim golden` refuses a call.
REFUSALS = {
    "not modelled": "not-modelled",
    "[unsupported]": "not-modelled",
    "does not compile": "build",
    "--max-bytes": "too-large",
}
WORDS_PER_REPORTED_SHAPE = 9


def type_and_shape(dtype: np.dtype[Any], shape: tuple[int, ...]) -> str:
    return f"{dtype.name}:{'x'.join(map(str, shape)) or 'scalar'}"


def attribute_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return (";" if any(isinstance(row, list | tuple) for row in value) else ",").join(map(attribute_text, value))
    return str(value)


def call_arguments(call: Call, folder: Path) -> list[str]:
    words: list[str] = []
    for name, value in call.inputs.items():
        for array in map(np.asarray, members(value)):
            file = folder / f"input{len(words)}.bin"
            file.write_bytes(device_bytes(array))
            words.append(f"--input={name}={type_and_shape(array.dtype, array.shape)}@{file}")
    for name, outputs in call.outputs.items():
        words += [f"--output={name}={type_and_shape(one.dtype, one.shape)}" for one in outputs]
    for name, form in call.formats.items():
        if form != "ND" and (name in call.outputs or call.inputs.get(name) is not None):
            words.append(f"--format={name}={form}")
    return words + [
        f"--attr={name}={attribute_text(value)}" for name, value in call.attributes.items() if value is not None
    ]


def ascsim(job: Job, *arguments: str | Path) -> tuple[int, str, str]:
    """The status, the line that says what is wrong, and all that was printed."""
    done = subprocess.run(
        [job.ascsim, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    )
    lines = done.stdout.splitlines() or [""]
    return done.returncode, next((line for line in lines if "error: " in line), lines[0]), done.stdout


def reported_shape(folder: Path, row: int) -> tuple[int, ...]:
    file = folder / "case/outputs/output_shapes.npy"
    rows = np.load(file).reshape(-1, WORDS_PER_REPORTED_SHAPE).tolist() if file.is_file() else []
    if row >= len(rows):
        raise NotPassed("bad-case", "it has more output_shape_unknown_indexes than the operator has such outputs")
    rank_and_flags, *sizes = rows[row]
    return tuple(sizes[: rank_and_flags & 0xFF])


def compare(job: Job, name: str, output: Output, folder: Path) -> bool:
    """Returns whether there was anything to compare."""
    if output.expected is None:
        return False
    values = converted(output.expected, output.dtype)
    expected_bytes = device_bytes(values)
    actual = folder / "case/outputs" / f"{name}.npy"
    if output.shape_row is not None:
        if (reported := reported_shape(folder, output.shape_row)) != values.shape:
            raise NotPassed("mismatch", f"the kernel gives {name} the shape {reported}, and not {values.shape}")
        used = np.load(actual).tobytes()[: len(expected_bytes)]
        actual = folder / f"{name}.used.bin"
        actual.write_bytes(used)
    elif values.size != np.prod(output.shape):
        raise NotPassed(
            "bad-case", f"{name} has the shape {output.shape}, and its expected values {output.expected.shape}"
        )
    if values.size == 0:
        return False
    expected = folder / f"{name}.bin"
    expected.write_bytes(expected_bytes)
    dtype, shape = type_and_shape(output.dtype, output.shape if output.shape_row is None else values.shape).split(":")
    status, line, text = ascsim(
        job, "diff", expected, actual, f"--dtype={dtype}", f"--shape={shape}", f"--rule={output.rule}"
    )
    if status != 0:
        raise NotPassed("mismatch" if status == 1 else "bad-case", line.replace(f"{folder}/", ""), text)
    return True


def simulate(job: Job, call: Call, folder: Path) -> str:
    """Raises NotPassed, unless the outputs were compared and are right. Returns what the launch printed."""
    options = ["--no-inference", "--no-reference", "--ranges=off", "-o", str(folder / "case")]
    status, line, text = ascsim(job, "golden", *job.operator_arguments, *call_arguments(call, folder), *options)
    if status != 0:
        otherwise = {2: "refused", 3: "kernel-fault"}.get(status, "crash")
        raise NotPassed(next((cause for part, cause in REFUSALS.items() if part in line), otherwise), line, text)
    compared = []
    for name, outputs in call.outputs.items():
        for i, output in enumerate(outputs):
            compared.append(compare(job, f"{name}_{i}" if name in job.list_outputs else name, output, folder))
    if not any(compared):
        raise NotPassed("no-comparison", "it has no expected values")
    return text
