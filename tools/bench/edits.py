#!/usr/bin/env python3
"""Times a new golden case after an edit to one file of an operator, as a share of the time from cold.

It adds a line to each file, and puts the file back afterwards. Give it a copy of the repository.
"""

import argparse
import tempfile
from pathlib import Path

from waiting import ROOT, Cost, cost_of, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ascsim", type=Path, default=ROOT / "build/bin/ascsim")
    parser.add_argument("--edit", type=Path, action="append", required=True, help="a tiling or kernel source")
    parser.add_argument("call", nargs="+", help="after --, the arguments of `ascsim golden`, without -o")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        command = [options.ascsim, "golden", *options.call, "-o", f"{scratch}/case", "--cache-dir", f"{scratch}/cache"]
        print("| Work | Elapsed | CPU | Goal |\n|---|---|---|---|")
        cold = cost_of(*command)
        show("`golden` from cold", cold)
        for file in options.edit:
            original = file.read_bytes()
            try:
                file.write_bytes(original + b"\nstatic_assert(true);\n")
                warm = cost_of(*command)
            finally:
                file.write_bytes(original)
            show(f"After an edit to `{file.name}`", Cost(warm.wall / cold.wall, warm.cpu / cold.cpu), "0.2", "of that")
            cost_of(*command)


if __name__ == "__main__":
    main()
