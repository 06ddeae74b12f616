"""Usage: licences.py TOOLCHAIN FOLDER. Writes the licences of the code that a wheel holds beside ascsim's own."""

import importlib.metadata
import json
import pathlib
import shutil
import sys

# Packages of the toolchain.
SHARED = ["bzip2", "fmt", "libboost", "libhwy", "libzip", "libzlib", "openssl", "xxhash"]
COMPILED_IN = ["cli11", "eigen", "nlohmann_json"]


def copy_from_conda(toolchain: pathlib.Path, name: str, folder: pathlib.Path) -> str:
    (record,) = toolchain.glob(f"conda-meta/{name}-[0-9]*.json")
    package = json.loads(record.read_text())
    info = pathlib.Path(package["extracted_package_dir"], "info")
    shutil.copytree(info / "licenses", folder / name)
    home = json.loads((info / "about.json").read_text())["home"]
    return f"{name} {package['version']}, {package['license']}. Source: {home}"


def copy_gcc_runtime(toolchain: pathlib.Path, folder: pathlib.Path) -> str:
    shutil.copytree(toolchain / "share/licenses/libstdc++", folder / "gcc")
    return "Parts of libstdc++ and libgcc, GPL-3.0-only WITH GCC-exception-3.1. Source: https://gcc.gnu.org"


def copy_nanobind(folder: pathlib.Path) -> str:
    package = importlib.metadata.distribution("nanobind")
    texts = {file.name: file.read_text() for file in package.files or [] if file.name in ("LICENSE", "robin_map.h")}
    (folder / "nanobind").mkdir()
    (folder / "nanobind/LICENSE").write_text(texts["LICENSE"])
    # Its hash map has its licence only in the comment that opens the header.
    (folder / "nanobind/robin_map.txt").write_text("".join(texts["robin_map.h"].partition("*/\n")[:2]))
    return f"nanobind {package.version}, BSD-3-Clause and MIT. Source: https://github.com/wjakob/nanobind"


def main(toolchain: pathlib.Path, folder: pathlib.Path) -> None:
    lines = ["Shared libraries in ascsim.libs, from conda-forge. Only their tables for the loader were edited:"]
    lines += [copy_from_conda(toolchain, name, folder) for name in SHARED]
    lines += ["", "Compiled into ascsim, unchanged:"]
    lines += [copy_from_conda(toolchain, name, folder) for name in COMPILED_IN]
    lines += [copy_gcc_runtime(toolchain, folder), copy_nanobind(folder), ""]
    (folder / "README.txt").write_text("\n".join(lines))


if __name__ == "__main__":
    main(*map(pathlib.Path, sys.argv[1:]))
