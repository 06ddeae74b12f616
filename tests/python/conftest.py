import os
import pathlib
import shutil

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


@pytest.fixture(scope="session")
def checkout_root(tmp_path_factory):
    return tmp_path_factory.mktemp("bench") / "checkout"


@pytest.fixture
def checkout(checkout_root):
    """Made anew for each test, but in one place, so that the cache has its unedited sources."""
    from workbench import Checkout

    shutil.rmtree(checkout_root, ignore_errors=True)
    return Checkout.create(checkout_root)
