"""The float64 references of the built-in resizes against PyTorch. tests/operators holds the kernels to them."""

import subprocess

import numpy as np
import pytest
from diffing import PROGRAM

torch = pytest.importorskip("torch")


@pytest.mark.parametrize(
    ("shape", "size", "align_corners", "scale"),
    [
        ((2, 3, 37), (100,), False, None),
        ((2, 3, 37), (11,), True, None),
        ((2, 3, 37), (64,), False, 1.75),
        ((1, 3, 64, 20), (30, 41), False, None),
        ((1, 3, 64, 20), (7, 20), True, None),
        ((1, 3, 63, 21), (23, 7), False, 0.375),
    ],
)
def test_reference_is_pytorchs(tmp_path, shape, size, align_corners, scale):
    linear = len(size) == 1
    command = [
        PROGRAM,
        "golden",
        "upsample_linear1d" if linear else "upsample_bilinear2d_aa",
        "-o",
        tmp_path,
    ]
    command += ["--input", "x=float32:" + "x".join(map(str, shape))]
    attributes = {
        "output_size": ",".join(map(str, size)),
        "align_corners": str(align_corners).lower(),
    }
    if scale:
        attributes |= dict.fromkeys(["scales"] if linear else ["scales_h", "scales_w"], scale)
    subprocess.run(
        command + [f"--attr={name}={value}" for name, value in attributes.items()],
        check=True,
        timeout=120,
    )

    expected = torch.nn.functional.interpolate(
        torch.from_numpy(np.load(tmp_path / "inputs/x.npy")).double(),
        size=None if scale else size,
        scale_factor=scale,
        mode="linear" if linear else "bilinear",
        align_corners=align_corners,
        antialias=not linear,
    ).numpy()
    # Both are in float64, and differ in the order of their roundings.
    np.testing.assert_allclose(np.load(tmp_path / "references/y.npy"), expected, rtol=0, atol=1e-12)
    # In float32, a coordinate below 64 is off by up to 2^-17, and neighbours differ by up to 2.
    np.testing.assert_allclose(np.load(tmp_path / "outputs/y.npy"), expected, rtol=0, atol=2**-15)
