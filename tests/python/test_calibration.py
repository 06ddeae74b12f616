"""Probing the simulator as if it were a device, with other arithmetic hidden in it."""

import json
import random
import shutil

import numpy as np
import pytest
from commands import KERNELS, ascsim, run_project, write_case

ROUNDINGS = [
    "CAST_RINT",
    "CAST_FLOOR",
    "CAST_CEIL",
    "CAST_ROUND",
    "CAST_TRUNC",
    "CAST_ODD",
]
SWITCHES = [
    "flush_half_subnormals",
    "flush_float_subnormals",
    "casts_overflow_to_infinity",
    "integral_zero_keeps_sign",
    "fused_half_multiply_add",
    "fused_float_multiply_add",
]
WIDTHS = ["segment_bits", "c0_bits", "c1_bits", "c2_bits", "distance_bits", "square_bits", "product_bits"]


def table(*widths, **more):
    usual = {"rounding": "CAST_ROUND", "covers_subnormals": False, "rows": []}
    return dict(zip(WIDTHS, widths, strict=True)) | usual | more


QUADRATICS = {
    "float_div": table(6, 27, 21, 13, 20, 28, 29),
    "float_exp": table(7, 28, 19, 12, 20, 26, 26, constant_bits=27, argument_bits=25, rounding="CAST_RINT"),
    "float_ln": "correctly rounded",
    "float_sqrt": table(6, 26, 20, 13, 19, 25, 27),
}


def random_profile(draw):
    parameters = {
        "half_nan": f"0x{draw.randrange(0xFC01, 0x10000):X}",
        "bfloat16_nan": f"0x{draw.randrange(0x7F81, 0x8000):X}",
        "float_nan": f"0x{draw.randrange(0x7F800001, 0x80000000):X}",
        "hf32_fraction_bits": draw.randrange(7, 17),
        "hf32_other_rounding": draw.choice(ROUNDINGS),
    }
    parameters |= {name: draw.random() < 0.5 for name in SWITCHES}
    for kind in ["half", "bfloat16", "float", "hf32"]:
        parameters[f"{kind}_mmad_block"] = draw.choice([4, 8, 16, 32])
        parameters[f"{kind}_mmad_sum_bits"] = draw.randrange(24, 48)
        parameters[f"{kind}_mmad_rounding"] = draw.choice(ROUNDINGS)
        parameters[f"{kind}_mmad_joins_last"] = draw.random() < 0.5
    # No default gives 0x0123 for these operands.
    operands = sorted([*draw.sample(range(0x3000, 0x4000), 20), 0x4000])
    tables = {name: [f"0x{x:04X} 0x0123" for x in operands] for name in ["half_exp", "half_rsqrt"]}
    header = {"format": "ascsim device profile", "version": 2, "architecture": 2201}
    return header | {"parameters": parameters, "tables": tables, "quadratics": QUADRATICS}


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probed")
    (folder / "hidden.json").write_text(json.dumps(random_profile(random.Random(1))))
    ascsim(folder, "probe", "export", "-o", "probes")
    run_project(folder / "probes", ASCSIM_PROFILE=str(folder / "hidden.json"), RUNS="1")
    ascsim(folder, "probe", "fit", "probes/results", "-o", "fitted.json")
    return folder


def test_every_hidden_parameter_is_recovered(probed):
    hidden, fitted = (json.loads((probed / name).read_text()) for name in ["hidden.json", "fitted.json"])
    assert (fitted["parameters"], fitted["tables"]) == (
        hidden["parameters"],
        hidden["tables"],
    )
    assert fitted["quadratics"] == hidden["quadratics"]
    assert fitted["unexplained"] == {} and fitted["device"]["simulator"] == "ascsim"
    assert {
        "float Div",
        "float Exp",
        "float Sqrt",
        "half Exp",
        "float multiply-add",
        "half Mmad",
        "HF32 Mmad",
    } <= fitted["measured"].keys()


def test_what_is_outside_the_family_is_unexplained(probed, tmp_path):
    shutil.copytree(probed / "probes/results", tmp_path / "results")

    def nudge(probe, dtype, rows, row, positions):
        results = np.memmap(tmp_path / "results" / probe / "results.bin", dtype).reshape(rows, -1)
        results[row, positions] += 1

    nudge("fitted/float_binary", "u4", 6, 3, slice(4096, 6144, 32))  # Quotients of normal numbers.
    nudge("held_out/half_unary", "u2", 7, 4, [1])  # A square root that depends on its lane.
    nudge("fitted/half_mmad", "u4", 1, 0, [300])
    shutil.rmtree(tmp_path / "results/held_out/float_to_float")
    report = ascsim(tmp_path, "probe", "fit", "results", "-o", "fitted.json", status=1)

    fitted = json.loads((tmp_path / "fitted.json").read_text())
    assert fitted["unexplained"].keys() == {"float Div", "half Sqrt", "half Mmad"}
    assert "64 of" in fitted["unexplained"]["float Div"] and "by up to 1 ULP" in fitted["unexplained"]["float Div"]
    assert "held_out/float_to_float: there is no" in report
    assert not {"float Div", "Cast from float to float"} & fitted["measured"].keys()


def test_a_case_keeps_its_profile_and_is_then_exact(probed, tmp_path):
    def case(name, dtype, kind, *flags):
        tensor = {"dtype": dtype, "shape": [16]}
        x = {"input": "x", "generate": "constant:2"} | tensor
        arguments = [x, {"same_as": "x"}, {"output": "z"} | tensor, kind, 16]
        write_case(tmp_path, name, str(KERNELS / "recorded.cpp"), arguments, *flags)
        return json.loads((tmp_path / name / "case.json").read_text())["evidence"]

    profile = ["--profile", probed / "fitted.json"]
    assert case("plain", "float", 0, "--profile", "ieee")["float Div"] == "assumed"
    assert case("calibrated", "float", 0, *profile)["float Div"] == "measured"
    np.save(tmp_path / "z.npy", np.full(16, np.nextafter(np.float32(1), 2, dtype="f4")))
    ascsim(tmp_path, "diff", "plain", "z.npy")
    assert "regress" in ascsim(tmp_path, "diff", "plain", "z.npy", *profile, status=2)
    (tmp_path / "npu/plain").mkdir(parents=True)
    shutil.copy(tmp_path / "z.npy", tmp_path / "npu/plain")
    ascsim(tmp_path, "regress", "plain", "--actual", "npu")
    ascsim(tmp_path, "regress", "plain", "--actual", "npu", *profile, status=1)
    ascsim(tmp_path, "diff", "calibrated", "z.npy", status=1)

    case("sinh", "half", 2)
    ascsim(tmp_path, "regress", "sinh", *profile, status=1)
    assert "1 updated" in ascsim(tmp_path, "regress", "sinh", *profile, "--update")
    ascsim(tmp_path, "regress", "sinh")
    exp_of_two = np.uint16(0x0123).view("f2")
    assert np.load(tmp_path / "sinh/outputs/z.npy")[0] == (exp_of_two - np.float16(np.exp(-2))) / 2
    (tmp_path / "sinh/profile.json").write_text((probed / "hidden.json").read_text())
    assert "profile.json has changed" in ascsim(tmp_path, "regress", "sinh", status=2)
