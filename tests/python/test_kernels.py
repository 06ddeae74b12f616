import ctypes
import json
import os
import pickle
import signal
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from launching import AXPY, FILL_UB, LEAVE_UNWRITTEN, OVERRUN, SPIN, X, Y, assert_same_bits, axpy_arguments, command

import ascsim
from ascsim import Output


@pytest.fixture(scope="module")
def copy():
    return ascsim.Kernel.from_string(
        "__global__ void copy(uint8_t* from, uint8_t* to, int bytes) { while (bytes--) to[bytes] = from[bytes]; }"
    )


def line_of(text):
    return next(number for number, line in enumerate(AXPY.read_text().splitlines(), 1) if text in line)


def test_a_launch_returns_its_outputs(axpy):
    assert axpy.parameters == ["x", "y", "z", "a", "plan"]
    z = axpy(*axpy_arguments(a=np.float16(1.5)), blocks=2)
    assert_same_bits(z, 1.5 * X + Y)
    assert z.flags.writeable


def test_the_keyword_profile_takes_ieee():
    divide = ascsim.Kernel(AXPY.parents[1] / "data/before_corrections/divide.cpp")
    x = np.repeat(np.float32([1, 1.03125]), 8)
    rounded = x[:8] / x[8:]
    assert_same_bits(divide(x, Output("float32", (8,)), profile="ieee"), rounded)
    assert_same_bits(divide(x, Output("float32", (8,))), np.nextafter(rounded, np.float32(0)))


def test_a_struct_may_be_bytes_and_an_output_in_place(axpy):
    class Plan(ctypes.Structure):
        _fields_ = (("count", ctypes.c_uint32), ("mode", ctypes.c_int32))

    for plan in (struct.pack("<Ii", 32, 0), Plan(32, 0)):
        x = X.copy()
        assert_same_bits(axpy(x, ascsim.SameAs("x"), Output(in_place="x"), 2, plan), 3 * X)
        assert_same_bits(x, X)
    half_written = axpy(X, Y, Output(initial=-X), 1, Plan(16, 0))
    assert_same_bits(half_written, np.stack([X[0] + Y[0], -X[1]]))


def test_every_kind_of_argument_reaches_the_kernel():
    echo = ascsim.Kernel(AXPY.parents[2] / "case/kernels/echo.cpp")
    members = [np.zeros(5, ml_dtypes.int4), np.array([-3, 4], np.int8)]
    shapes = ascsim.Struct({"axes": [{"kind": 1}, {"size": 5 * 10**9}], "table": np.array([[1, 2], [3, 4]])}, "Shapes")
    seen = Output(initial=np.full(11, 40, np.int64))
    result = echo(seen, members, None, ascsim.Workspace(1024, 512), -128, "bits:0x7C01", shapes, tiling_key=77)
    assert result.tolist() == [41, 5, -3, 1, 512, -128, 0x7C01, 9, 5 * 10**9, 3, 77]


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", "float16", "bfloat16", "float64", ">f4"])
def test_arrays_keep_their_values_whatever_their_strides(copy, dtype):
    whole = np.arange(24).reshape(4, 6).astype(dtype)
    for array in (whole, whole.T, whole[::-1, ::2], np.broadcast_to(whole[0], (3, 6)), whole[1, 1, ...], whole[:0]):
        result = copy(array, Output(array.dtype, array.shape), array.nbytes)
        assert result.dtype.name == array.dtype.name
        assert result.shape == array.shape
        assert result.tolist() == array.tolist()


def test_int4_is_packed_on_the_device(copy):
    values = np.array([1, 0, -2, 0, 7, 0, -8], ml_dtypes.int4)[::2]
    assert copy(values, Output("uint8", 2), 2).tolist() == [0xE1, 0x87]
    unpacked = copy(np.array([0xE1, 0x87], np.uint8), Output(ml_dtypes.int4, 3), 2)
    assert unpacked.dtype == ml_dtypes.int4
    assert unpacked.tolist() == [1, -2, 7]


def test_pytorch_tensors_go_in_and_come_out(copy, tmp_path):
    torch = pytest.importorskip("torch")
    for dtype in (torch.bfloat16, torch.float16, torch.int32, torch.bool):
        tensor = torch.arange(12).reshape(3, 4).to(dtype).requires_grad_(dtype.is_floating_point).T
        result = copy(tensor, Output(dtype, tensor.shape), 12 * tensor.element_size())
        assert result.dtype == dtype
        assert torch.equal(result, tensor)

    x = torch.tensor([1.5, -2], dtype=torch.bfloat16)
    case = copy.run(x, Output(x.dtype, 2), 4, reference=lambda x: x.double())
    torch.save(x, tmp_path / "to.pt")
    torch.save({"to": x + 1}, tmp_path / "all.pt")
    torch.save({"code": threading.Thread}, tmp_path / "code.pt")
    assert ascsim.diff(case, tmp_path)
    assert not ascsim.diff(case, tmp_path / "all.pt")
    assert ascsim.load_tensor(f"{tmp_path}/all.pt:to").tolist() == [2.5, -1]
    with pytest.raises(ascsim.Error, match="as tensors alone"):
        ascsim.load_tensor(tmp_path / "code.pt")
    with pytest.raises(ascsim.Error, match="on meta"):
        copy(x.to("meta"), Output(x.dtype, 2), 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, X, 4), "no argument is an output"),
        ((X, Output("float32", 1)), "takes 3 arguments"),
        ((X, Output("float32"), 4), "argument 2: an output needs a dtype and a shape"),
        ((X, Output("float32", 1), 2**40), r"argument 3 \(bytes\)"),
        ((X.astype(np.complex128), Output("float32", 1), 4), "argument 1: .*complex128"),
        (([1, 2], Output("float32", 1), 4), "argument 1: expected an array"),
        ((X, Output("float32", (2**40, 8)), 4), "ASCSIM_MAX_BYTES"),
    ],
)
def test_a_bad_call_names_its_cause(copy, arguments, message):
    with pytest.raises(ascsim.Error, match=message):
        copy(*arguments)


def test_a_compile_error_quotes_a_source_in_any_encoding(tmp_path):
    source = tmp_path / '算子 "a" it\'s.cpp'
    source.write_bytes("\n__global__ void k() { oops(); } // 注释\n".encode("gbk"))
    with pytest.raises(ascsim.CompileError, match=r"it's\.cpp:2:.*oops"):
        ascsim.Kernel(source)


def test_faults_carry_their_diagnostics(axpy):
    with pytest.raises(ascsim.KernelFault, match=r"\[out-of-memory\]") as caught:
        axpy(*axpy_arguments(mode=FILL_UB))
    (finding,) = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (finding.severity, finding.file, finding.line) == ("fatal", str(AXPY), line_of("192 * 1024"))

    with pytest.raises(ascsim.KernelFault, match="out-of-bounds"):
        axpy(*axpy_arguments(mode=OVERRUN), blocks=2)
    with pytest.raises(ascsim.KernelFault, match="uninitialized"):
        axpy(*axpy_arguments(mode=LEAVE_UNWRITTEN), blocks=2)
    with pytest.warns(ascsim.KernelWarning, match="uninitialized") as warned:
        axpy(*axpy_arguments(mode=LEAVE_UNWRITTEN), blocks=2, warn="uninitialized")
    assert warned[0].filename == __file__


def test_a_host_function_launches_its_own_kernels():
    twice = ascsim.HostFunction(AXPY, "axpy_twice")
    z = Output("float32", X.shape)
    assert_same_bits(twice(2, None, X, Y, z, {"count": 16, "mode": 0}), X + 2 * (3 * X + Y))
    # It clears z, which is then y too.
    assert_same_bits(twice(2, None, X, Y, Output(in_place="y"), {"count": 16, "mode": 0}), X + 2 * (3 * X))
    with pytest.raises(ascsim.KernelFault, match="out-of-memory"):
        twice(2, None, X, Y, z, {"count": 16, "mode": FILL_UB})
    with pytest.raises(ascsim.KernelFault, match="aclrtMemset"):
        twice(2, None, X, Y, Output("float32", 4), {"count": 16, "mode": 0})


def test_python_and_the_command_give_one_hash(axpy, tmp_path):
    arguments = [
        {"input": "x", "dtype": "float32", "shape": [2, 16], "generate": "normal:0,2"},
        {"input": "y", "file": "y.npy"},
        {"output": "z", "dtype": "float32", "shape": [2, 16]},
        0.1,
        {"tiling": {"mode": 0, "count": 16}},
    ]
    np.save(tmp_path / "y.npy", Y)
    file = tmp_path / "axpy.json"
    file.write_text(json.dumps({"kernel": str(AXPY), "blocks": 2, "seed": 5, "arguments": arguments}))
    command("run", file, "-o", tmp_path / "case")
    written = json.loads((tmp_path / "case/case.json").read_text())["hash"]

    x = ascsim.generate("normal:0,2", "float32", (2, 16), seed=5, name="x")
    assert axpy.run(*axpy_arguments(x, a=0.1), blocks=2).hash == written
    assert ascsim.run(file).hash == written
    assert ascsim.run(file, seed=6).hash != written


def test_ctrl_c_stops_a_launch_that_other_threads_outlive(axpy):
    axpy(*axpy_arguments(), blocks=2)
    # The timer's thread can only send the signal if the launch has let go of the GIL.
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            axpy(*axpy_arguments(a=1, mode=SPIN), blocks=2)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert_same_bits(axpy(*axpy_arguments(), blocks=2), 2 * X + Y)


def test_two_threads_do_not_disturb_each_other(axpy):
    def compute():
        for a in range(200):
            assert_same_bits(axpy(*axpy_arguments(a=a), blocks=2), a * X + Y)

    def fault():
        for index in range(200):
            mode, code = ((FILL_UB, "out-of-memory"), (OVERRUN, "out-of-bounds"))[index % 2]
            with pytest.raises(ascsim.KernelFault) as caught:
                axpy(*axpy_arguments(mode=mode), blocks=2)
            assert {each.code for each in caught.value.diagnostics if each.severity != "warning"} == {code}

    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(compute), pool.submit(fault)]:
            future.result()


def test_ten_thousand_launches_leak_nothing(axpy):
    def launch(count):
        faults = 0
        for index in range(count):
            try:
                axpy(*axpy_arguments(mode={3: FILL_UB, 7: OVERRUN}.get(index % 10, 0)), blocks=2)
            except ascsim.KernelFault:
                faults += 1
        assert faults == count // 5
        # A joined thread lingers in /proc for a moment.
        time.sleep(0.05)
        with open("/proc/self/statm") as statm:
            resident = int(statm.read().split()[1]) * os.sysconf("SC_PAGESIZE")
        return resident, len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))

    before = launch(500)
    after = launch(10_000)
    # 100 bytes for each launch. The allocator's arenas move by less.
    assert after[0] - before[0] < 1_000_000
    assert after[1] <= before[1]
    assert after[2] <= before[2]
