"""A program that calls operators through their generated aclnn functions."""

from commands import AFFINE, KERNELS, ascsim, run


def test_a_test_program_builds_and_runs(tmp_path):
    ascsim(
        tmp_path,
        "cc",
        KERNELS / "call_affine.cpp",
        "--op",
        AFFINE,
        "--op",
        KERNELS / "pick_rows",
        "-o",
        "test",
    )
    lines = run(tmp_path, "./test").splitlines()
    errors = [line for line in lines if "error:" in line]
    assert [line for line in lines if line not in errors] == [
        "affine 10.5 21 31.5 12 22.5 33",
        "used twice 161001",
        *["refused 161002"] * 4,
        "picked 70 7 70 -1 -1 -1",
        "calls 102",
        "shape 1 3",
        "bytes 2",
    ]
    causes = [
        "used already",
        "view with gaps",
        "does not take x as int32",
        "x takes 24 bytes",
        "x is null",
    ]
    assert all("call_affine.cpp:" in error and cause in error for error, cause in zip(errors, causes, strict=True))
