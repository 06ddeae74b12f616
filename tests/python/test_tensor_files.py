"""Files as NumPy, ml_dtypes and safetensors write them, against the same elements as raw bytes."""

import ml_dtypes
import numpy as np
import pytest
from diffing import diff, outputs_of
from safetensors.numpy import save_file

NUMPY_TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64".split()


def noise(dtype, shape=(3, 4, 5)):
    bits = np.random.default_rng(0).bytes(int(np.prod(shape)) * np.dtype(dtype).itemsize)
    return (
        np.frombuffer(bits, "u1").reshape(shape) > 127 if dtype == "bool" else np.frombuffer(bits, dtype).reshape(shape)
    )


def packed(values):
    nibbles = np.append(values.ravel(), [5] * (values.size % 2)).astype("u1") & 15
    return nibbles[0::2] | nibbles[1::2] << 4


def assert_reads_as(folder, file, array, *flags):
    """Without flags, the file has to supply its own type and shape."""
    array.tofile(folder / "truth.bin")
    (output,) = outputs_of(folder, "truth.bin", file, "--rule", "bits", *flags)
    assert (output["outcome"], output["dtype"], output["shape"]) == ("identical", array.dtype.name, list(array.shape))


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_every_type_in_every_container_and_order(tmp_path, dtype):
    array = noise(dtype)
    swapped = array.byteswap().view(array.dtype.newbyteorder())
    np.save(tmp_path / "plain.npy", array)
    np.save(tmp_path / "big_fortran.npy", np.asfortranarray(swapped))
    np.savez_compressed(tmp_path / "deflated.npz", array)
    save_file({"y": array}, tmp_path / "t.safetensors", metadata={"made": "here"})
    for file in ["plain.npy", "big_fortran.npy", "deflated.npz", "t.safetensors"]:
        assert_reads_as(tmp_path, file, array)


@pytest.mark.parametrize("version, shape", [((1, 0), ()), ((2, 0), (7,)), ((3, 0), (2, 3))])
def test_every_npy_version(tmp_path, version, shape):
    with open(tmp_path / "t.npy", "wb") as file:
        np.lib.format.write_array(file, noise("float32", shape), version)
    assert_reads_as(tmp_path, "t.npy", noise("float32", shape))


def test_an_empty_tensor_is_read_but_proves_nothing(tmp_path):
    np.savez(tmp_path / "golden.npz", empty=np.zeros((0, 3), "f4"), full=np.ones(2, "f4"))
    np.savez(tmp_path / "device.npz", empty=np.zeros((0, 3), "f4"), full=np.ones(2, "f4"))
    assert [output["shape"] for output in outputs_of(tmp_path, "golden.npz", "device.npz")] == [[0, 3], [2]]
    assert diff(tmp_path, "golden.npz:empty", "device.npz:empty").returncode == 2


def test_each_spelling_of_bfloat16(tmp_path):
    array = noise(ml_dtypes.bfloat16)
    np.save(tmp_path / "t.npy", array)
    save_file({"y": array}, tmp_path / "t.safetensors")
    assert_reads_as(tmp_path, "t.npy", array)
    assert_reads_as(tmp_path, "t.safetensors", array)
    for spelling in [np.load(tmp_path / "t.npy"), array.view("i2"), array.view("u2"), array.astype("f4")]:
        np.save(tmp_path / "t.npy", spelling)
        assert_reads_as(tmp_path, "t.npy", array, "--dtype", "DT_BF16")


@pytest.mark.parametrize("shape", [(3, 5), (2, 16)])
def test_each_spelling_of_int4(tmp_path, shape):
    values = noise("int8", shape) >> 4
    packed(values).tofile(tmp_path / "packed.bin")
    spellings = [values, values.astype(ml_dtypes.int4), packed(values)]
    if values.size % 8 == 0:
        spellings.append(packed(values).view("i4").reshape(2, -1))
    for spelling in spellings:
        np.save(tmp_path / "t.npy", spelling)
        (output,) = outputs_of(tmp_path, "t.npy", "packed.bin", "--dtype", "int4", "--shape", str(shape))
        assert (output["outcome"], output["compared"]) == ("identical", values.size)


def blocked_nz(array, c0):
    batch, m, n = array.shape
    padded = np.pad(array, [(0, 0), (0, -m % 16), (0, -n % c0)], constant_values=7)
    return padded.reshape(batch, -1, 16, padded.shape[2] // c0, c0).transpose(0, 3, 1, 2, 4)


def blocked_5hd(array, c0):
    n, c, h, w = array.shape
    padded = np.pad(array, [(0, 0), (0, -c % c0), (0, 0), (0, 0)], constant_values=7)
    return padded.reshape(n, -1, c0, h, w).transpose(0, 1, 3, 4, 2)


@pytest.mark.parametrize(
    "dtype, shape, store, flags",
    [
        ("float16", (2, 19, 37), lambda a: blocked_nz(a, 16), "--format FRACTAL_NZ"),
        ("int8", (1, 33, 40), lambda a: blocked_nz(a, 32), "--format nz"),
        ("int4", (2, 5, 71), lambda a: blocked_nz(a, 64), "--format NZ"),
        ("float32", (2, 16, 20), lambda a: blocked_nz(a, 8), "--format NZ"),
        ("float32", (2, 17, 20), lambda a: blocked_nz(a, 16), "--format NZ --c0 16"),
        ("float16", (2, 19, 3, 5), lambda a: blocked_5hd(a, 16), "--format NC1HWC0"),
        ("int8", (1, 3, 1, 1), lambda a: blocked_5hd(a, 32), "--format 5HD"),
        ("float16", (2, 3, 5), lambda a: np.pad(a, [(0, 0), (0, 0), (0, 11)]), "--row-pitch 16"),
        ("int4", (3, 5), lambda a: np.pad(a, [(0, 0), (0, 1)]), "--row-pitch 6"),
        ("int32", (3, 5), lambda a: np.pad(a.ravel(), (0, 9)), "--padded-tail"),
        ("int16", (3, 5), lambda a: np.pad(a, [(0, 1), (0, 3)]), "--row-pitch 8 --padded-tail"),
    ],
)
def test_padded_and_blocked_layouts(tmp_path, dtype, shape, store, flags):
    array = noise("int8", shape) >> 4 if dtype == "int4" else noise(dtype, shape)
    np.save(tmp_path / "golden.npy", array)
    np.save(tmp_path / "device.npy", store(array))
    (packed(store(array)) if dtype == "int4" else store(array)).tofile(tmp_path / "device.bin")
    for file in ["device.npy", "device.bin"]:
        (output,) = outputs_of(tmp_path, "golden.npy", file, "--dtype", dtype, *flags.split())
        assert (output["outcome"], output["compared"]) == ("identical", array.size)
        assert diff(tmp_path, "golden.npy", file, "--dtype", dtype).returncode == 2


def test_archives_are_compared_by_name(tmp_path):
    y, scale = noise("int8"), noise("float32", (3,))
    np.savez(tmp_path / "golden.npz", y=y, scale=scale, offset=scale)
    save_file({"scale": scale, "y": y ^ 1}, tmp_path / "device.safetensors")
    outputs = outputs_of(tmp_path, "golden.npz", "device.safetensors")
    assert {o["name"]: o["outcome"] for o in outputs} == {"y": "different", "scale": "identical", "offset": "missing"}
    assert_reads_as(tmp_path, "golden.npz:y", y)
    assert "several tensors: y, scale, offset" in diff(tmp_path, "truth.bin", "golden.npz").stderr
    assert "only y, scale, offset" in diff(tmp_path, "truth.bin", "golden.npz:z").stderr


@pytest.mark.parametrize(
    "array, cause",
    [
        (np.zeros(2, "c16"), '"<c16" is not supported'),
        (np.zeros(2, ml_dtypes.float8_e4m3fn), "untyped 1-byte"),
        (np.array([{}, 1]), "pickled"),
        (np.zeros(2, [("a", "f4")]), "structured"),
    ],
)
def test_what_is_no_tensor_is_refused_by_name(tmp_path, array, cause):
    np.save(tmp_path / "t.npy", array)
    result = diff(tmp_path, "t.npy", "t.npy")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
