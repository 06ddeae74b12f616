"""The built-in view_copy against NumPy, on seeded random views."""

import json
import subprocess

import numpy as np
import pytest
from diffing import PROGRAM
from numpy.lib.stride_tricks import as_strided

DTYPES = [np.uint8, np.float16, np.int32, np.int64]


def random_storage(random, count, dtype):
    return np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype).copy()


def random_view(random, shape, dtype):
    """Storage, and a view of it with this shape: sliced with steps, some of them backwards, and permuted."""
    order = random.permutation(len(shape)) if random.random() < 0.6 else np.arange(len(shape))
    slices, whole = [], []
    for size in np.array(shape)[order]:
        step, before, after = (
            random.choice([1, 1, 1, 1, 2, 3]),
            random.choice([0, 0, 2]),
            random.choice([0, 0, 1]),
        )
        if len(shape) > 4 and random.random() < 0.6:
            step, before, after = 1, 0, 0
        slices.append(slice(before, before + size * step, step))
        whole.append(before + size * step + after)
    offset = random.integers(5)
    storage = random_storage(random, offset + int(np.prod(whole)) + 1, dtype)
    view = storage[offset:-1].reshape(whole)[tuple(slices)].transpose(np.argsort(order))
    return storage, np.flip(view, random.integers(len(shape))) if random.random() < 0.15 else view


def check(folder, dst, dst_view, src, src_view):
    """Returns the tiling key."""
    arguments = []
    for name, storage, view in (("dst", dst, dst_view), ("src", src, src_view)):
        for suffix, array in {
            "": storage,
            "_size": np.array(view.shape, np.int64),
            "_stride": np.array(view.strides, np.int64) // view.itemsize,
            "_storage_offset": np.array([(view.ctypes.data - storage.ctypes.data) // view.itemsize]),
        }.items():
            np.save(folder / f"{name}{suffix}.npy", array)
            arguments += ["--input", f"{name}{suffix}={name}{suffix}.npy"]
    command = [PROGRAM, "golden", "view_copy", *arguments, "-o", "case"]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    views = f"{dst_view.shape} {dst_view.strides} from {src_view.shape} {src_view.strides}"
    assert (result.returncode, result.stderr) == (0, ""), views

    # The whole storage is compared, so the bytes outside the view are too.
    bits = f"u{dst.itemsize}"
    dst_view.view(bits)[...] = src_view.view(bits)
    for kind in ("outputs", "references"):
        assert np.array_equal(np.load(folder / "case" / kind / "dst.npy").view(bits), dst.view(bits)), views
    return json.loads((folder / "case/case.json").read_text(encoding="utf-8"))["launch"]["tiling_key"]


@pytest.mark.parametrize("rank", range(1, 9))
def test_random_views(tmp_path, rank):
    random = np.random.default_rng(rank)
    for dtype in DTYPES * 3:
        shape = random.integers(1, 2 + round(3000 ** (1 / rank)), rank)
        src_shape = shape
        if random.random() < 0.3:
            src_shape = np.where(random.random(rank) < 0.4, 1, shape)[random.integers(rank) :]
        src, src_view = random_view(random, src_shape, dtype)
        if random.random() < 0.5:
            src_view = np.broadcast_to(src_view, shape)
        check(tmp_path, *random_view(random, shape, dtype), src, src_view)


# Each is larger than UB, and splits another axis of the tile.
@pytest.mark.parametrize(
    ("dst_shape", "dst_slices", "src_order", "plain"),
    [
        ((70001,), np.s_[3:], (0,), True),
        ((2, 40000), np.s_[:, 1:], (0, 1), True),
        ((3, 2, 700, 31), np.s_[:, :, 1:, 2:], (0, 1, 2, 3), True),
        ((20000,), np.s_[::2], (0,), False),
        ((512, 300), np.s_[:, :], (1, 0), False),
        ((67, 1009), np.s_[:, :], (1, 0), False),
        ((900, 8, 7), np.s_[:, 1:, 1:], (0, 1, 2), False),
        ((2, 300, 5, 6, 7), np.s_[:, 1:, 1:, 1:, 1:], (0, 1, 2, 4, 3), False),
    ],
)
def test_views_that_need_many_tiles(tmp_path, dst_shape, dst_slices, src_order, plain):
    random = np.random.default_rng(0)
    dst = random_storage(random, np.prod(dst_shape), np.int64)
    dst_view = dst.reshape(dst_shape)[dst_slices]
    src = random_storage(random, dst_view.size, np.int64)
    src_view = src.reshape(np.array(dst_view.shape)[list(src_order)]).transpose(np.argsort(src_order))
    assert check(tmp_path, dst, dst_view, src, src_view) == (10008 if plain else 8)


@pytest.mark.parametrize("dtype", DTYPES)
def test_empty_single_and_interleaved_views(tmp_path, dtype):
    random = np.random.default_rng(0)
    dst, src = random_storage(random, 24, dtype), random_storage(random, 24, dtype)
    check(tmp_path, dst, dst.reshape(4, 6)[:, :0], src, src.reshape(6, 4).T[:, :0])
    check(tmp_path, dst, dst[5, ...], src, src[7, ...])
    assert check(tmp_path, dst, dst[1:20], src, src[5:]) == 10000 + dst.itemsize
    check(
        tmp_path,
        dst,
        as_strided(dst, (2, 3), (3 * dst.itemsize, 2 * dst.itemsize)),
        src,
        src[:6].reshape(2, 3),
    )
