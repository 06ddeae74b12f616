"""What every command has in common, and `ascsim doctor`."""

import os
import re
import shutil

from launching import command


def test_each_command_has_an_example_of_itself():
    names = re.findall(r"^  (\w+)  +\w", command("--help"), re.M)
    assert {"cc", "diff", "doctor", "golden", "regress", "run"} <= set(names)
    for name in names:
        assert re.search(rf"Example:\s+ascsim {name}\b", command(name, "--help"))


def test_doctor_passes_here_and_names_what_is_broken(tmp_path):
    def verdicts(*flags, status):
        report = command("doctor", *flags, status=status)
        return {line[5:20].strip(): line for line in report.splitlines()}

    healthy = verdicts(status=0)
    assert healthy.keys() >= {"compiler", "cache", "vector target", "kernels"}
    (tmp_path / "file").touch()
    broken = verdicts("--cxx", "absent++", "--cache-dir", tmp_path / "file/cache", "--simd", "Z80", status=2)
    for subject, cause in (("compiler", "absent++"), ("cache", "file/cache"), ("vector target", "Z80")):
        assert broken[subject].startswith("FAIL")
        assert cause in broken[subject]
    assert os.path.isfile(command("doctor", "--prefix").strip() + "/lib/cmake/ASC/asc-config.cmake")


def test_builtins_and_diff_need_no_compiler(tmp_path):
    bare = {"env": {"PATH": str(tmp_path), "HOME": str(tmp_path)}, "cwd": tmp_path}
    command("golden", "dynamic_quant", "--input", "x=float16:4x64", "-o", "case", **bare)
    shutil.copytree(tmp_path / "case/outputs", tmp_path / "npu")
    command("diff", "case", "npu", **bare)
    command("regress", "case", **bare)
