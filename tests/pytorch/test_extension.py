"""An extension's own binding code: its launches, its aclnn calls, and the cases that they give."""

import pathlib

import pytest
import torch
import torch_npu

import ascsim
import ascsim.npu

HERE = pathlib.Path(__file__).parent
AFFINE = HERE.parent / "operator/data/project/math/affine"


def ramp(*shape, dtype=torch.float32):
    return torch.arange(torch.Size(shape).numel(), dtype=dtype).reshape(shape)


def empty(*shape, dtype=torch.float32):
    return torch.empty(shape, dtype=dtype, device="npu")


def test_a_kernel_runs_on_tensors_and_on_a_freed_temporary(demo):
    y = empty(64, 2)
    demo.scale(ramp(2, 64).npu().t(), y, 3, 128)
    assert torch.equal(y.cpu(), ramp(2, 64).t() * 3)


def test_a_fault_is_an_exception_and_the_device_goes_on(demo):
    x = ramp(512).npu()
    with pytest.raises(ascsim.KernelFault) as fault:
        demo.scale(x, empty(128), 3, 512)
    found = next(found for found in fault.value.diagnostics if found.severity != "warning")
    assert (found.code, pathlib.Path(found.file).name) == ("out-of-bounds", "kernels.asc")
    assert "float32[128]" in found.text
    demo.scale(x, x, 3, 512)
    assert torch.equal(x.cpu(), ramp(512) * 3)


def test_a_tensor_that_was_left_on_the_cpu_is_a_fault(demo):
    with pytest.raises(ascsim.KernelFault, match=r"kernels\.asc"):
        demo.scale(ramp(64).npu(), torch.empty(64), 3, 64)


def test_an_error_is_accepted_only_by_its_name(demo, monkeypatch):
    def race():
        torch.npu.synchronize()
        x = ramp(64).npu() + 1
        with torch.npu.stream(torch.npu.Stream()):
            demo.scale(x, x, 3, 64)

    monkeypatch.setenv("ASCSIM_ACCEPT", "stream-race@kernels.asc:1")
    with pytest.raises(ascsim.KernelFault, match=r"--ascsim-accept stream-race@kernels\.asc:\d+$") as fault:
        race()
    monkeypatch.setenv("ASCSIM_ACCEPT", str(fault.value).split()[-1])
    with pytest.warns(ascsim.KernelWarning, match="stream-race"):
        race()
    torch.npu.synchronize()


def test_a_fault_in_a_backward_pass_is_the_same_exception(demo):
    x = ramp(512).npu().requires_grad_()
    x.register_hook(lambda grad: demo.scale(grad, empty(128), 1, 512))
    with pytest.raises(ascsim.KernelFault, match="out-of-bounds"):
        x.sum().backward()


def test_an_unwritten_tail_and_an_undefined_input_are_found_when_they_are_read(demo):
    y = empty(128)
    demo.scale(ramp(128).npu(), y, 3, 64)
    assert torch.equal(y[:64].cpu(), ramp(64) * 3)
    with pytest.warns(ascsim.KernelWarning, match=r"bytes \[256, 512\).*never written"):
        y.cpu()
    demo.scale(empty(128), y, 3, 128)
    with pytest.warns(ascsim.KernelWarning, match="leaves undefined values"):
        y.sum()


def test_a_launch_on_another_stream_has_to_wait(demo):
    x, y = ramp(64).npu() + 1, empty(64)
    with torch.npu.stream(torch.npu.Stream()), pytest.raises(ascsim.KernelFault, match=r"kernels\.asc.*stream-race"):
        demo.scale(x, y, 3, 64)
    torch.npu.synchronize()
    with pytest.raises(ascsim.KernelFault, match="stream-race"):
        demo.double_on_side_stream(x + 1, False)
    assert torch.equal(demo.double_on_side_stream(x + 1, True).cpu(), (ramp(64) + 2) * 2)


def test_an_operator_with_no_kernel_for_the_device_does_not_run_on_the_cpu(demo):
    with pytest.raises(NotImplementedError, match="demo::only_on_cpu"):
        demo.only_on_cpu(ramp(4).npu())


@pytest.mark.parametrize(("dtype", "width"), [(torch.float16, 16), (torch.int8, 32)])
def test_fractal_nz_is_stored_in_blocks_and_read_as_a_plain_tensor(demo, dtype, width):
    x = (ramp(2, 20, 40) % 101).to(dtype)
    blocked = torch_npu.npu_format_cast(x.npu(), 29)
    padded = torch.nn.functional.pad(x, (0, -40 % width, 0, 12))
    assert torch.equal(demo.stored(blocked).cpu(), padded.view(2, 2, 16, -1, width).permute(0, 3, 1, 2, 4))
    blocked[1, 3].neg_()
    x[1, 3].neg_()
    assert torch_npu.get_npu_format(blocked) == torch_npu.Format.FRACTAL_NZ
    assert torch.equal(blocked.cpu(), x)
    assert torch.equal(demo.stored(torch_npu.npu_format_cast(blocked, 2)).cpu(), x)


def test_aclnn_calls_take_each_kind_of_argument(demo):
    assert torch.equal(demo.affine(ramp(2, 8).npu(), None, 0.5).cpu(), ramp(2, 8) * 0.5)
    assert torch.equal(demo.triple(ramp(2, 8).npu()).cpu(), ramp(2, 8) * 3)
    calls, y = torch.ones(1, device="npu"), empty(3)
    demo.pick_rows([ramp(2).npu() + 1, ramp(2).npu() + 7], [1, 0], 10, calls, y)
    assert (y.tolist(), calls.item()) == ([70, 10, -1], 2)


def test_aclnn_calls_take_many_attributes_and_a_view_in_place(demo):
    x, weights, expected = ramp(4, 6).npu(), empty(14), ramp(4, 6)
    demo.weigh(x.t()[1::2], weights)
    expected[:, 1::2] += 1
    assert weights.tolist() == [1, 2, 3, 4, 5, 6, 1, 7, 8, 9, 10, -11, 12, 0]
    assert torch.equal(x.cpu(), expected)
    with pytest.raises(RuntimeError, match="only for an input with AutoContiguous"):
        demo.affine(x.t(), None, 1)


@pytest.mark.parametrize(
    ("how", "error", "cause"),
    [
        ("unknown", NotImplementedError, "aclnnMatmul is not a call of any operator"),
        ("hand-written", RuntimeError, r"written by hand in \S+aclnn_by_hand\.cpp"),
        ("type", RuntimeError, "argument for bias is not a const aclTensor"),
        ("count", RuntimeError, "more arguments than the definition"),
        ("library", NotImplementedError, "no handler for Relu"),
        ("status", RuntimeError, "Mine returned 7"),
        ("copy", ascsim.KernelFault, r"calls\.cpp.*aclrtMemset: the destination has 64 bytes left"),
        ("virtual", ascsim.KernelFault, "aclrtUnmapMem is not modelled"),
    ],
)
def test_a_wrong_call_names_its_cause(demo, how, error, cause):
    with pytest.raises(error, match=cause):
        demo.call_wrongly(ramp(2, 8).npu(), how)
        torch.npu.synchronize()


def test_a_refusal_of_the_tiling_reaches_the_bindings_error(demo):
    with pytest.raises(RuntimeError, match="rows hold at most 8192"):
        demo.affine(torch.ones(1, 9000, device="npu"), None, 1)
    with pytest.raises(ascsim.Error, match=r"aclnnTwice came too late"):
        ascsim.npu.use_operators(HERE.parent / "python/kernels/twice")


def test_launches_become_cases_that_need_no_pytorch(demo, tmp_path):
    x, y = ramp(2, 64, dtype=torch.float16).npu(), empty(2, 64, dtype=torch.float16)
    with ascsim.npu.record() as launches:
        demo.scale(x, y, 0.5, 128)
        demo.scale(x[0], x[1], -1, 64)
        demo.affine(y, None, 4)
        y.zero_()
    assert [launch.name for launch in launches] == ["scale", "scale", "Affine"]
    whole, within, affine = (launch.save(tmp_path / str(i)) for i, launch in enumerate(launches))
    expected = ramp(2, 64, dtype=torch.float16).numpy()
    assert (whole.inputs["x"] == expected).all() and (whole.outputs["y"] == expected / 2).all()
    assert (within.outputs["y"] == -expected[0]).all()
    assert (affine.outputs["y"] == expected * 2).all()
    assert [file.name for file in (tmp_path / "0/kernel").rglob("*.*")] == ["kernels.asc"]
    assert all(ascsim.regress(tmp_path))
    assert ascsim.load_case(tmp_path / "0").replay(stored_sources=True).hash == whole.hash


def test_a_faulty_launch_is_saved_red_and_a_hidden_address_is_refused(demo, tmp_path):
    x = ramp(128, dtype=torch.float16).npu()
    with ascsim.npu.record() as launches:
        demo.scale(empty(128, dtype=torch.float16), x, 1, 128)
        demo.fetch(torch.tensor([x.zero_().data_ptr()]).npu(), empty(1))
    assert launches[0].save(tmp_path / "red").verdict.status == 3
    with pytest.raises(ascsim.Error, match=r"float16\[128\] through an address that is not one of its arguments"):
        launches[1].case()


def test_an_operators_folder_becomes_one_of_torch_ops():
    affine = ascsim.npu.register(AFFINE, "folders")
    assert affine is torch.ops.folders.affine
    with ascsim.npu.record() as launches:
        y = affine(ramp(2, 8).npu(), scale=0.5)
    assert y.is_npu and torch.equal(y.cpu(), ramp(2, 8) * 0.5)
    assert (launches[0].case().outputs["y"] == y.cpu().numpy()).all()
    assert torch.equal(affine(ramp(2, 8)), ramp(2, 8) * 2)
    assert affine(torch.empty(3, 8, dtype=torch.float16, device="meta")).shape == (3, 8)
    with pytest.raises(ascsim.Error, match="exists already"):
        ascsim.npu.register(AFFINE, "folders")

    x = ramp(3).npu()
    weights = ascsim.npu.register(HERE / "data/operators/weigh", "folders")(x, 0.5, w2=7, weights_shape=[14])
    assert (x.tolist(), weights.tolist()[:4]) == ([1, 2, 3], [0.5, 0, 7, 0])
