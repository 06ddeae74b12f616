"""Pure SIMT kernels give what NumPy does, whatever the host's threads and the compiler's options."""

import itertools

import numpy as np
import pytest
from commands import KERNELS, ascsim
from programs import start

WORDS = 65536
X = np.random.default_rng(5).integers(-(10**6), 10**6, WORDS, dtype="i4")
OWN = X[:256]
LANE = np.arange(256) % 32


def mask(lanes):
    return sum(1 << int(lane) for lane in lanes)


def each(values, size=32):
    return np.repeat(values, size)


def from_lane(offset):
    return OWN[np.arange(256) + offset]


def reverse():
    sums = X[: WORDS // 4] + X[1 : WORDS // 4 + 1] + X[2 : WORDS // 4 + 2]
    return [sums, sums[::-1]] * 2


def indices():
    places = itertools.product(range(2), range(3), range(2), enumerate(itertools.product(range(3), range(4), range(5))))
    return [
        [x + 10 * y + 100 * z, bx + 10 * by + 100 * bz, n % 32, -1 << n % 32] for bz, by, bx, (n, (z, y, x)) in places
    ]


def warp_calls():
    warps = OWN.reshape(8, 32)
    tree = warps.astype("f4") * np.float32(0.1)
    while tree.shape[1] > 1:
        tree = tree[:, ::2] + tree[:, 1::2]
    return [
        from_lane(5 - LANE % 16),
        from_lane(np.where(LANE % 8 >= 3, -3, 0)),
        from_lane(np.where(LANE + 5 < 32, 5, 0)),
        from_lane((LANE ^ 6) - LANE),
        from_lane(np.where(LANE & 8, -8, 0)),
        each(warps.sum(1)),
        each(warps.max(1)),
        each(warps.view("u4").min(1)),
        each([mask(np.flatnonzero(warp & 1)) for warp in warps]),
        each([2 if X[3] in warp else 1 for warp in warps]),
        each(tree.view("i4")),
    ]


def branches():
    def row(lane):
        turns = [[-1] + [mask(range(turn, 32, 3))] * (lane % 3 == turn) for turn in range(3)]
        branch = mask(other for other in range(32) if (other % 3 == 0) == (lane % 3 == 0))
        last = [-1, mask(range(lane // 8 * 8, 32)), mask(range(20)) * (lane < 20)]
        return [branch, *itertools.chain(*turns), *last] + [0] * 8

    return [row(lane) for lane in LANE.tolist()]


def tiles():
    ids = np.arange(256)
    parts = [[other for other in range(n // 8 * 8, n // 8 * 8 + 8) if (OWN[other] ^ OWN[n]) & 1 == 0] for n in ids]
    return [
        ids % 128 // 8 * 100 + ids % 8,
        from_lane(np.where(ids % 8 < 5, 3, 0)),
        each([mask(np.flatnonzero(tile & 1)) for tile in OWN.reshape(32, 8)], 8),
        [len(part) * 100 + part.index(n) for n, part in enumerate(parts)],
        [OWN[part[0]] for part in parts],
        ids % 4,
    ]


def atomics():
    total = np.cumsum(OWN.astype("f4") * np.float32(0.1), dtype="f4")[-1:]
    first = [-OWN.sum(), OWN.max(), OWN.min(), np.bitwise_xor.reduce(OWN), 31, 0, 256 % 10, -256 % 10]
    wide = np.array([OWN.sum(dtype="i8") << 20]).view("i4")
    pair = np.array([256, 64], "f2").view("i4")
    return [first, wide, total.view("i4"), pair, [OWN[-1], (3**256 - 1) // 2 % 2**32], [0] * 243, OWN[:-1]]


def floats():
    a, b = OWN.astype("f4") * np.float32(0.001), X[256:512].astype("f4") * np.float32(0.001)
    # The last dividend is subnormal.
    parts = [part.view("i4") for part in (a * b - a, a * b + b * b, a / b, np.float32(0) / b)]
    # A cast clamps, and the first one is of NaN.
    return [*parts, [0], np.clip((a[1:] * np.float32(1e7)).astype("i8"), -(2**31), 2**31 - 1)]


def vectors():
    words = X[:1024]
    mixed = np.fmod(words >> 3 ^ words, 7) - (100 - np.trunc(-words / 2))
    return [mixed, (words.reshape(256, 4)[:, :2].astype("f4") / np.float32(3)).ravel().view("i4")]


def strides():
    y = X.reshape(8, 256, 32).copy()  # By block, step and thread.
    y[0].ravel()[8100:] = 0
    y[1, 1::2] = y[1, 128:, 1::2] = 0
    y[2, :, 1:] = y[3, :, 0] = y[4, 129, 5] = 0
    y[5, 0] = y[5, -1]
    y[6, 2] += 1
    y[7, 0] = y[7, -1, ::-1]
    return y


EXPECTED = {
    "tree": lambda: [OWN.reshape(2, 128).sum(1)],
    "scan": lambda: OWN.reshape(2, 128).cumsum(1),
    "transpose": lambda: X[:1024].reshape(32, 32).T,
    "histogram": lambda: [np.bincount(X & 15)],
    "lock_step": lambda: [OWN.reshape(8, 32).sum(1)],
    "locks": lambda: [[0, OWN.sum(), 1]],
    "tickets": lambda: [[256], np.arange(256)],
    "strides": strides,
    "unseen_loads": lambda: X[:4096].reshape(128, 32).cumsum(0),
} | {oracle.__name__: oracle for oracle in (reverse, indices, warp_calls, branches, tiles, atomics, floats, vectors)}
BARRIERS = {"tree": 7, "scan": 14, "transpose": 3, "histogram": 2, "reverse": 1}


def build(folder, *flags):
    X.tofile(folder / "x.bin")
    ascsim(folder, "cc", "--soc", "Ascend950", "--enable-simt", "-w", KERNELS / "simt_results.asc", *flags)
    return folder


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("simt"))


@pytest.fixture(scope="module", params=["-O0", "-O3"])
def other_program(tmp_path_factory, request):
    return build(tmp_path_factory.mktemp("simt"), request.param)


def assert_right(folder, name, **variables):
    assert start(folder, name, "-1", **variables) == ""
    expected = np.concatenate([np.ravel(part).astype("i8") for part in EXPECTED[name]()]).astype("i4")
    np.testing.assert_array_equal(np.fromfile(folder / "y.bin", "i4"), np.pad(expected, (0, WORDS - expected.size)))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_kernel_equals_numpy_with_no_finding(program, name):
    assert_right(program, name, ASCSIM_THREADS="1")
    assert_right(program, name, ASCSIM_THREADS="4")
    assert_right(program, name, ASCSIM_THREADS="4", ASCSIM_CHECK="off")


def test_the_optimiser_changes_no_result(other_program):
    for name in EXPECTED:
        assert_right(other_program, name)


@pytest.mark.parametrize("name", BARRIERS)
def test_leaving_out_any_barrier_is_a_race(program, name):
    for barrier in range(BARRIERS[name]):
        output = start(program, name, str(barrier), status=3)
        assert output.count("skipped 2.5\n") == 1 and "[thread-race]" in output, barrier
    assert start(program, name, str(BARRIERS[name])) == ""
