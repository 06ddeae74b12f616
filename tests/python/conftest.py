import os
import pathlib

import pytest

# Kernels are cached beside the build, where later runs find them.
BUILD = pathlib.Path(
    os.environ.setdefault("ASCSIM_BIN", str(pathlib.Path(__file__).parents[2] / "build/bin/ascsim"))
).parents[1]
os.environ.setdefault("ASCSIM_CACHE_DIR", str(BUILD / "python-test-cache"))


@pytest.fixture(scope="session")
def axpy():
    from launching import AXPY

    import ascsim

    return ascsim.Kernel(AXPY)
