"""Runs clang-tidy on the sources of build/, where a folder is one translation unit."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def tidy(entry: dict[str, str]) -> bool:
    words = shlex.split(entry["command"])
    flags = [word for word in words[1 : words.index("-o")] if not word.startswith(("-O", "-f", "--param"))]
    # Highway would otherwise have each of its files parsed once for every target.
    flags.append("-DHWY_COMPILE_ONLY_STATIC")
    flags.append("-Wno-deprecated-declarations")  # libstdc++ 12's stable_sort calls a function that it deprecates.
    command = [
        "clang-tidy-22",  # The first in Debian 12 that skips system headers, where most of the time went.
        "--quiet",
        f"--config-file={ROOT / '.clang-tidy'}",
        entry["file"],
        "--",
        *flags,
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def pytorch_device() -> dict[str, str]:
    """The build does not compile these sources, as they need the user's PyTorch."""
    sources = ROOT / "src/python/npu"
    unit = ROOT / "build/pytorch_device.cpp"
    files = sorted([*sources.glob("backend/*.cpp"), *sources.glob("include/**/*.h")])
    unit.write_text("".join(f'#include "{file}"\n' for file in files))
    ask = "import sysconfig as s, torch.utils.cpp_extension as e\n"
    ask += "for x in (*e.include_paths(), s.get_path('include')): print(x)"
    folders = subprocess.check_output([ROOT / "build/torch/bin/python", "-c", ask], text=True).splitlines()
    flags = [f"-I{folder}" for folder in (sources / "include", ROOT / "include", ROOT / "include/ascendc")]
    flags += [f"-isystem{folder}" for folder in folders]
    return {"file": str(unit), "command": shlex.join(["c++", "-std=c++20", *flags, "-o"])}


def main() -> int:
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    entries = [entry for entry in entries if Path(entry["file"]).is_relative_to(ROOT) and "venv" not in entry["file"]]
    entries.insert(0, pytorch_device())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(tidy, entries))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} translation units are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
