"""PyTorch's own operators on the device. The CPU is the oracle, bit for bit."""

import copy
import io

import pytest
import torch
import torch.nn.functional as F
import torch_npu

import ascsim


def same(actual, expected):
    assert actual.device.type == "npu"
    torch.testing.assert_close(actual.cpu(), expected, rtol=0, atol=0, equal_nan=True)


def sample(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


FUNCTIONS = {
    "broadcast": lambda x: x * x[0] + 2,
    "cpu scalar": lambda x: x + torch.tensor(3.0),
    "product": lambda x: x @ x.t(),
    "two results": lambda x: torch.cat([part.float() for part in x.topk(2)]),
    "shape from data": lambda x: x[x > 0],
    "cpu index": lambda x: x[torch.tensor([2, 0])],
    "cast": lambda x: x.t().to(torch.bfloat16),
    "float8": lambda x: x.to(torch.float8_e4m3fn).view(torch.uint8),
    "conjugate": lambda x: torch.view_as_complex(x.view(4, 3, 2)).conj().resolve_conj(),
    "layer norm": lambda x: F.layer_norm(x, (6,)),
    "convolution": lambda x: F.conv2d(x[None, None], x[None, None, :2, :3]),
    "windows": lambda x: x.unfold(1, 3, 2).sum(-1),
    "factory": lambda x: torch.arange(5, device=x.device) + torch.tril_indices(3, 3, device=x.device)[0, :5],
    "empty": lambda x: x[:0] + 1,
}


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_an_operator_gives_the_bits_of_the_cpu(function):
    x = sample(4, 6)
    same(function(x.npu()), function(x))


def test_views_share_memory_and_keep_their_strides():
    def change(x):
        x.t()[1].mul_(2)
        x[1:3, ::2] = 7
        torch.add(x[0], x[3], out=x.view(-1)[6:12])
        x.diagonal().zero_()
        return x

    same(change(sample(4, 6).npu()), change(sample(4, 6)))
    x = sample(2, 3, 4, 5).to(memory_format=torch.channels_last)
    assert (x.npu() + 1).stride() == x.stride()
    assert x.npu()[1].storage_offset() == 60


def test_overlap_is_refused_as_on_the_cpu():
    x = sample(8).npu()
    with pytest.raises(RuntimeError, match="single memory location"):
        x[1:].add_(x[:-1])


def test_an_out_tensor_grows_and_its_aliases_follow():
    x, out = sample(4, 6), torch.empty(0, device="npu")
    assert torch.sin(x.npu(), out=out) is out
    same(out, x.sin())
    alias = out.view(-1)
    out.resize_(10, 6)[0] = 1
    same(alias, torch.cat([torch.ones(6), x.sin().view(-1)[6:]]))
    other = torch.empty(0, device="npu").set_(out.untyped_storage(), 6, (2,))
    same(other, x.sin()[1, :2])
    assert other.set_().untyped_storage().device.type == "npu"


@pytest.mark.parametrize("other", ["cpu", "npu:1"])
def test_tensors_on_two_devices_are_refused_but_can_be_copied(other):
    x = sample(3).npu()
    with pytest.raises(RuntimeError, match="same device"):
        x + x.to(other)
    with pytest.raises(RuntimeError, match="same device"):
        x.to(other).add_(x[0])
    same(x.to(other).to("npu:0"), sample(3))
    assert (x.to(other) + 1).device == torch.device(other)


def test_a_device_that_does_not_exist_is_named():
    assert torch.npu.device_count() == 2
    with pytest.raises(RuntimeError, match="no device npu:2"):
        torch.ones(1, device="npu:2")
    with torch.npu.device(1):
        assert torch.ones(1).npu().device.index == 1
    assert torch.npu.current_device() == 0


def test_training_gives_the_weights_of_the_cpu():
    def train(model, x):
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, foreach=False)
        for _ in range(3):
            optimizer.zero_grad()
            model(x).square().mean().backward()
            optimizer.step()
        return model[0].weight.detach()

    torch.manual_seed(1)
    model = torch.nn.Sequential(
        torch.nn.Conv1d(2, 3, 2), torch.nn.BatchNorm1d(3), torch.nn.GELU(), torch.nn.Linear(4, 1)
    )
    same(train(copy.deepcopy(model).npu(), sample(4, 2, 5).npu()), train(model, sample(4, 2, 5)))


def test_the_device_has_its_own_random_sequence():
    torch.manual_seed(5)
    first, second = torch.rand(8), torch.rand(8)
    torch.manual_seed(5)
    same(torch.rand(8, device="npu"), first)
    state = torch.npu.get_rng_state()
    dropped = F.dropout(torch.ones(64, device="npu"))
    assert torch.equal(torch.rand(8), first)
    torch.npu.set_rng_state(state)
    same(F.dropout(torch.ones(64, device="npu")), dropped.cpu())
    torch.npu.set_rng_state(state)
    same(torch.rand(8, device="npu", generator=torch.Generator("npu").manual_seed(5)), first)
    same(torch.rand(8, device="npu"), second)
    with pytest.raises(RuntimeError, match="device type for generator"):
        torch.rand(8, device="npu", generator=torch.Generator())


def test_pinned_memory_printing_and_files():
    pinned = sample(3).pin_memory()
    assert pinned[1:].is_pinned() and not sample(3).is_pinned()
    x = pinned.to("npu", non_blocking=True)
    back = x.to("cpu", non_blocking=True)
    torch.npu.synchronize()
    assert torch.equal(back, sample(3))
    assert repr(x) == repr(sample(3))[:-1] + ", device='npu:0')"
    file = io.BytesIO()
    torch.save(x, file)
    same(torch.load(io.BytesIO(file.getvalue())), sample(3))


def test_memory_is_counted_and_limited():
    before = torch.npu.memory_allocated()
    torch.npu.reset_peak_memory_stats()
    torch.empty(1000, device="npu")
    assert (torch.npu.memory_allocated(), torch.npu.max_memory_allocated()) == (before, before + 4000)
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 40, device="npu")


def test_reading_what_nothing_wrote_is_a_warning_at_the_callers_line():
    x = torch.empty(4, 6, device="npu")
    x[:, ::2] = 1
    same(x[:, ::2] + 1, torch.full((4, 3), 2.0))
    same(x[:, torch.tensor([0])], torch.ones(4, 1))
    with pytest.warns(ascsim.KernelWarning, match=r"bytes \[4, 8\) of 'the tensor float32\[4, 6\]'") as caught:
        x.cpu()
    assert caught[0].filename == caught[0].message.diagnostic.file == __file__


@pytest.mark.parametrize("waits", [True, False])
def test_a_second_stream_has_to_wait(waits):
    side = torch.npu.Stream()
    x = sample(8).npu() * 2
    if waits:
        side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        assert torch.npu.current_stream() == side != torch.npu.default_stream()
        if waits:
            same(x + 1, sample(8) * 2 + 1)
        else:
            with pytest.raises(ascsim.KernelFault, match="stream-race"):
                x + 1
    assert torch.npu.current_stream() == torch.npu.default_stream()


def test_an_event_orders_streams_and_does_not_pass_for_a_clock():
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    start.record()
    with torch.npu.stream(torch.npu.Stream()):
        x = sample(8).npu() * 2
        end.record()
    end.wait()
    same(x, sample(8) * 2)
    end.synchronize()
    with pytest.warns(UserWarning, match="not that of a device"):
        assert start.elapsed_time(end) > 0


def test_what_is_not_modelled_fails_by_name():
    x = sample(4, 4).npu()
    for name, call in {
        "npu_rms_norm": lambda: torch_npu.npu_rms_norm(x, x),
        "NPUGraph": torch.npu.NPUGraph,
        "format 3 ": lambda: torch_npu.npu_format_cast(x, torch_npu.Format.NC1HWC0),
        "sparse": x.to_sparse,
    }.items():
        with pytest.raises(NotImplementedError, match=name):
            call()
    with pytest.raises(AttributeError, match=r"does not model torch_npu\.profiler"):
        torch_npu.profiler  # noqa: B018


def test_autocast_is_refused_and_never_ignored():
    x = sample(4, 4).npu()
    with torch.autocast("npu", enabled=False):
        assert (x @ x).dtype == torch.float32
    with torch.autocast("npu"), pytest.raises(NotImplementedError, match="autocast"):
        x @ x


def test_the_rules_of_the_vendors_test_case():
    from torch_npu.testing.testcase import TestCase

    case, x = TestCase(), torch.ones(20_000)
    case.assertRtolEqual(x.npu(), x + 5e-5)
    case.assertRtolEqual(x, torch.cat([x[:2] * 2, x[2:]]))
    case.assertEqual([x.npu(), 1.0], [x, 1 + 1e-6])
    for wrong in (
        x + 2e-4,
        torch.cat([x[:3] * 2, x[3:]]),
        x.half(),
        x[1:],
        x.index_fill(0, torch.tensor(0), torch.nan),
    ):
        with pytest.raises(AssertionError):
            case.assertRtolEqual(x, wrong)
    with pytest.raises(AssertionError):
        case.assertEqual(x.npu(), x + 1e-4)
